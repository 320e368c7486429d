/* locks.h: mutexes and other locks. Each stays the C library's own object, which is only ever
 * tried: a thread that finds it taken waits in the scheduler. All of this needs link_lock. */
#ifndef MPISIM_THREAD_LOCKS_H
#define MPISIM_THREAD_LOCKS_H

#include "core/rank/thread/thread.h"

/* As pthread_mutex_timedlock and pthread_mutex_unlock. The second lets no other thread run. */
int locks_take_mutex(pthread_mutex_t *mutex, vtime deadline, const void *caller);
int locks_give_mutex(pthread_mutex_t *mutex, const void *caller);

/* For an object of any kind: the thread is about to let go of it. */
void locks_note_given(const void *lock, const void *caller);

/* In a process that has only ever had one thread, and without link_lock. */
bool locks_are_held(void);

/* Waits for another process, which wakes nobody, to change the object. False at the deadline. */
bool locks_poll_shared(const void *object, vtime deadline);

#endif
