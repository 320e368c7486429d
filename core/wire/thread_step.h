/* thread_step.h: what a rank tells the simulator of its threads, which run one at a time.
 * The rank switches among them by itself. Once one waits for the simulator, or none can run, the
 * whole process waits, and gets exactly one reply: see enum reply_cause. */
#ifndef MPISIM_WIRE_THREAD_STEP_H
#define MPISIM_WIRE_THREAD_STEP_H

#include "core/common/base.h"

/* If it is set, the system orders the threads of a rank. */
#define SYSTEM_THREADS_VARIABLE "MPISIM_SYSTEM_THREADS"

enum thread_step_kind {
    THREAD_STEP_BEGIN,   /* from here on, entries name threads by the order of their creation */
    THREAD_STEP_ALARM,   /* the thread can run at `at`; this lapses with the next reply */
    THREAD_STEP_IDLE,    /* no thread can run */
    THREAD_STEP_RAISE,   /* others may learn of the thread's entries so far, as its `tick` */
    THREAD_STEP_FOLLOW,  /* the thread has learnt of the `tick` of `other` */
    THREAD_STEP_TURN,    /* an operation: it races with other threads for `object` */
    THREAD_STEP_UNTRIED, /* it has done so without asking, or is ordered only by assumption */
    THREAD_STEP_UNSEEN,  /* threads have run code whose atomic accesses are not watched */
    THREAD_STEP_STUCK,   /* what it waits for, as the payload; `other` holds that since `held_at` */
};

enum { THREAD_NOBODY = -1 };

struct thread_step {
    uint32_t kind;
    int32_t other;
    uint32_t tick;
    uint32_t held_at;     /* a site */
    uint8_t is_held;      /* what it waits for is a lock, and not the end of `other` */
    uint8_t has_strays;   /* of an alarm: threads run that the rank has lost hold of */
    uint8_t may_call_mpi; /* and the thread level leaves hope in those that are not in MPI */
    uint64_t object;
    vtime at;
};

enum reply_cause {
    REPLY_ANSWERS,     /* within the turn */
    REPLY_BEGINS_TURN, /* it answers a thread that was blocked */
    REPLY_RINGS,       /* the alarm */
    REPLY_ASKS_WHY,    /* nothing can move: the threads are to say what they wait for */
};

#endif
