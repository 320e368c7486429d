/* threads.h: the rules on which threads may call MPI, and when (MPI 5.0, 11.6).
 * They concern the outermost calls of a process that has more than one thread. Two calls clash if
 * they overlap, and also if nothing orders them (core/rank/thread/sync.h). */
#ifndef MPISIM_THREADS_H
#define MPISIM_THREADS_H

#include "core/rank/call/call.h"

struct entry;

/* Each call that is entered sets call->has_extra_threads, and must be left. */
void threads_enter(struct call *call);
void threads_leave(struct call *call);

/* Reports a collective on an object on which another thread can be in one. */
void threads_check_collective(struct call *call);

/* The call is about to start this operation. Other threads may run first. It needs the
 * scheduler to be on. */
void threads_before_operation(const struct entry *entry);

/* The same for a wait. A director may hold the thread here, while the others go on. */
void threads_announce(const struct entry *entry);

/* Whether the other threads are to run in the middle of this call, by scheduler_yield: so it is
 * for the first few calls from each place. That makes real what the order of threads allows, and
 * so needs no knowledge of that order. */
bool threads_may_overlap(void);

#endif
