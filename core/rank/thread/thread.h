/* thread.h: one thread of the program, as the files of this folder know it. */
#ifndef MPISIM_RANK_THREAD_H
#define MPISIM_RANK_THREAD_H

#include "core/common/base.h"

#include <pthread.h>
#include <stdatomic.h>

enum run_state {
    RUN_RUNNING,
    RUN_READY,
    RUN_WAITING, /* for another thread, or for a time */
    RUN_ASKING,  /* for the simulator */
    RUN_ASTRAY,  /* see baton.h */
    RUN_ENDED,
};

/* What a thread waits for, in the words of a deadlock report. */
struct wait_reason {
    const char *what;   /* NULL if that is nothing to report, as in a pool of idle threads */
    const void *caller; /* the return address into the program */
    const void *lock;   /* whose holder is to be named; or NULL */
    const struct rank_thread *awaited;
    bool is_cancellable; /* scheduler_interrupt ends it */
};

struct rank_thread {
    uint32_t number; /* in order of creation; a thread that has been joined leaves it to the next */
    enum run_state state;
    _Atomic uint32_t presence, has_baton;
    _Atomic uint32_t naps; /* that it has begun while parked */
    pthread_t id;
    pid_t task;
    clockid_t processor_clock;
    _Atomic bool is_likely_to_spin;
    bool is_detached, is_vacant;
    bool is_between_teams; /* it belongs to an OpenMP runtime, and has no work */

    const void *object; /* that it waits on */
    vtime deadline;
    bool has_timed_out, must_explain;
    bool is_cancellable, is_interrupted;
    bool awaits_semaphore;

    struct rank_thread *prev, *next; /* among the ready, or the waiting */
    struct rank_thread *next_arrival;
};

/* NULL in a process with one thread, or whose threads are left to the system. */
extern THREAD_LOCAL struct rank_thread *thread_self;

/* The OpenMP construct that the calling thread is in. */
extern THREAD_LOCAL struct wait_reason thread_construct;

#define CALLER __builtin_return_address(0)

#endif
