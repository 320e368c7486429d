/* scheduler.h: runs the threads of a rank one at a time, in an order that never varies.
 * Threads that can run wait in one queue. A thread runs until it blocks or yields, and switching
 * needs no word with the simulator. That is asked only for MPI, for the passing of time, and for
 * the races of race.h. */
#ifndef MPISIM_SCHEDULER_H
#define MPISIM_SCHEDULER_H

#include "core/rank/thread/thread.h"

struct entry;
struct reply;

/* Whether the process has had a second thread, and runs them one at a time. */
extern bool scheduler_is_on __attribute__((visibility("hidden")));

/* Lets the other threads run for so long. False, at once, unless the scheduler is on. */
bool scheduler_sleep(vtime duration);

/* All that follows needs link_lock. */

/* Turns the scheduler on, unless threads are left to the system. Returns whether it is. */
bool scheduler_start(void);

/* A place for a thread that is about to be created. Give it to scheduler_admit if that succeeds,
 * and to scheduler_vacate if not, or once it has ended and been joined. */
struct rank_thread *scheduler_reserve(void);
void scheduler_admit(struct rank_thread *thread);
void scheduler_vacate(struct rank_thread *thread);

/* The first and last things that a thread does. It holds link_lock from the one until the other. */
void scheduler_begin_thread(struct rank_thread *self);
void scheduler_end_thread(void);

uint32_t scheduler_thread_count(void);
struct rank_thread *scheduler_thread(uint32_t number);

/* Blocks until scheduler_wake names the object, and returns true; or until the deadline, which may
 * be VTIME_NEVER. A reason without words stands for the thread's OpenMP construct. */
bool scheduler_wait(const void *object, vtime deadline, struct wait_reason reason);

/* Readies the threads that have waited longest, and returns how many. */
int scheduler_wake(const void *object, int most);
int scheduler_count_waiting(const void *object);

/* Ends the cancellable wait that the thread is in, or else its next, as though it were woken. */
void scheduler_interrupt(struct rank_thread *thread);

/* Lets the threads that are ready run first. */
void scheduler_yield(void);
bool scheduler_has_ready(void);

/* Whether it is on, and no other thread can run until this one wakes it. */
bool scheduler_is_alone(void);

/* Like scheduler_yield, but also for threads that only wait for a turn that is due. */
void scheduler_give_way(void);

/* Like scheduler_yield, if some only have to return to their OpenMP runtime's pool. */
void scheduler_settle(void);

/* The thread has done something that a loop which waits for another might do. Now and then that
 * makes it yield, and lets time pass. A weight of SCHEDULER_SPIN always yields. */
enum { SCHEDULER_SPIN = 256 };
void scheduler_note_poll(uint32_t weight);

/* Lets go of link_lock, at a point where the thread may be cancelled. */
void scheduler_leave_and_test_cancel(void);

/* For link_ask: other threads run until the reply has come. */
struct reply *scheduler_ask(struct entry *entry);

/* These need no lock. */

/* For a wrapper: takes link_lock and returns true, unless the call is to go straight through. */
bool scheduler_enter(void);

/* Whether the calling thread has link_lock, and was not in the library before it took that. */
bool scheduler_is_outermost(void);

/* For a signal handler: the object, which threads may wait on, has changed. */
void scheduler_stir(const void *object);

#endif
