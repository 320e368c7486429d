/* baton.h: the right to run, which one thread of the process has at a time.
 *
 * A holder that is in the program's code may block in a system call, or spin, where no wrapper sees
 * it. A parked thread then takes the baton from it. The thread that has so gone astray runs on, by
 * itself, until it next enters the library, and there arrives to queue for the baton again. */
#ifndef MPISIM_BATON_H
#define MPISIM_BATON_H

#include "core/rank/thread/thread.h"

/* Fills in what others need to watch the calling thread. */
void baton_introduce(struct rank_thread *self);

/* Threads that have been created and have not yet parked. They may hold a lock of the C library or
 * of a sanitizer, which they give back by themselves. */
extern _Atomic int baton_starting_threads;

/* The first holder, which is in the program's code unless `is_inside`. */
void baton_create(struct rank_thread *self, bool is_inside);

/* Between these two, the holder keeps the baton. The first is false if it has been taken. */
bool baton_enter(struct rank_thread *self);
void baton_leave(struct rank_thread *self);

bool baton_is_held_by(const struct rank_thread *self);

/* If the giver is about to end, `next` waits until it is gone: it still frees memory. */
void baton_pass(struct rank_thread *next, const struct rank_thread *ending);

/* For the holder: returns once a parked thread has run the handlers of the signals that it has been
 * sent, unless they take long. */
void baton_await_handlers(struct rank_thread *thread);

struct stray {
    struct rank_thread *thread; /* or NULL, if the baton was passed */
    bool spins;
};

/* Returns with the baton. It is taken from its holder only while `is_wanted` says so. */
struct stray baton_await(struct rank_thread *self, bool (*is_wanted)(void));

#endif
