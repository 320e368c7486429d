/* order.h: which operation lets which other go on. Every analysis of a run takes its edges from
 * here: the clocks of causality.h, the unbuffered replay, the explorer and the timeline.
 *
 * - A thread's starts and waits come in program order.
 * - A receive or probe needs the start of the send that it is matched with.
 * - A send that is not buffered needs the start of its receive. After a matched probe, that is the
 *   start of MPI_Mrecv.
 * - A member of a collective needs those that order_needed lists, and may wait for all.
 * - Anything else is a signal, which a thread raises and an operation depends on. */
#ifndef MPISIM_ORDER_H
#define MPISIM_ORDER_H

#include "core/common/base.h"

struct clock;
struct operation;
struct thread;
struct world;

/* The members that must have entered a collective before one member can leave, in every MPI. */
enum need {
    NEED_NONE,
    NEED_ROOT,
    NEED_ALL,    /* of both groups */
    NEED_LOWER,  /* every member before it */
    NEED_REMOTE, /* the other group of an intercommunicator */
    NEED_LISTED, /* its neighbours, or those with data for it */
};

/* Where a member stands in its collective. */
struct seat {
    int member, root;
    int size, first_size;
};

/* The members from `first` up to, but without, `end`. */
struct members {
    int first, end;
};

/* For NEED_LISTED it is empty: the collective has the list. */
struct members order_needed(enum need need, struct seat seat);

enum edge {
    EDGE_REQUIRED,   /* in every run: from a post to a start, or from a complete to a wait */
    EDGE_UNBUFFERED, /* unless the send that depends on it is buffered */
    EDGE_LOCK,       /* in runs that grant the lock in this order */
    EDGE_DATA,       /* a read may have seen a write; without the write it would still return */
};

/* Embed one, zeroed, in the state that it is about, and clear it with signal_clear. */
struct signal {
    uint64_t serial;     /* its own in the run, and not 0 once it has been raised */
    struct clock *clock; /* the slot of causality.h: what those who raised it knew */
};

/* The thread raises the signal, in the entry that is being committed. */
void signal_raise(struct world *world, struct thread *thread, struct signal *signal,
                  enum edge edge);

/* The operation comes after every raising of the signal so far. Call it before it completes. */
void signal_depend(struct world *world, struct operation *operation, struct signal *signal,
                   enum edge edge);

/* The thread may have seen, with loads of its own, what those wrote who have raised the signal. */
void signal_show(struct world *world, struct thread *thread, struct signal *signal);

/* All that the thread does from now on comes after the signal, which another thread of its process
 * has raised. */
void signal_follow(struct world *world, struct thread *thread, struct signal *signal);

/* An edge from the thread, as it is now, to the operation. */
void signal_once(struct world *world, struct thread *thread, struct operation *operation,
                 enum edge edge);

void signal_clear(struct signal *signal);

#endif
