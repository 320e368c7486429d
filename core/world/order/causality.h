/* causality.h: whether one thing happens before another in every run with these matches.
 * It follows the edges of order.h, but for those that only a read or the lack of buffering makes,
 * and never timing or a collective that merely happened to synchronise.
 * A process stands for its thread that has last acted; threads that are left to the system count as
 * one. Entries are committed in an order that agrees with it, so compare each new access with the
 * earlier ones as you commit it. */
#ifndef MPISIM_CAUSALITY_H
#define MPISIM_CAUSALITY_H

#include "core/world/interface/operations.h"
#include "core/world/order/clock.h"

/* A point in one process. All zeros is one that has not come yet. */
struct process_tick {
    int process;
    int strand; /* the key of its thread in a clock */
    uint64_t tick;
};

/* Begins to follow the run, if that has not been done; until then it costs nothing. Call it at
 * a window, a file or a ready send. The functions below need it. */
void causality_start(struct world *world);
void causality_destroy(struct world *world);

/* Now, in the process whose entry is being committed. */
struct process_tick causality_mark(const struct world *world, const struct process *process);

/* Whether the moment happens before whatever the process does from now on. */
bool causality_knows(const struct world *world, const struct process *process,
                     struct process_tick moment);

/* The same, for a deed of which it is not known which thread has done it. */
bool causality_some_thread_knows(const struct world *world, const struct process *process,
                                 struct process_tick moment);

/* For the edges of flags and files: adds all that the process knows to `*clock`... */
void causality_publish(const struct world *world, const struct process *process,
                       struct clock **clock);

/* ...and has the process that finishes the operation learn all that `clock` says now. */
void causality_deliver(const struct world *world, const struct operation *operation,
                       struct clock *clock);

/* A flush or a sync also completes what other threads of the process have begun, whose own call
 * then finds nothing left to do. So each thread that makes one follows those that did before. */
void causality_share_completion(const struct world *world, const struct process *process);

/* A flag has been set in the process's memory, by one that knew `clock`. */
void causality_set_flag(const struct world *world, const struct process *process,
                        struct clock *clock);

/* The thread's process learns what its flags tell, and goes on doing so for as long as the thread
 * is in its current blocking call. */
void causality_read_flags(const struct world *world, const struct thread *thread);

#endif
