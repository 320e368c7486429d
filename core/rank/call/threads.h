/* threads.h: the rules on which threads may call MPI, and when (MPI 5.0, 11.6).
 * They concern the outermost calls of a process that has more than one thread. */
#ifndef MPISIM_THREADS_H
#define MPISIM_THREADS_H

#include "core/rank/call/call.h"

/* Each call that is entered sets call->has_extra_threads, and must be left. */
void threads_enter(struct call *call);
void threads_leave(struct call *call);

/* Reports a collective on an object on which another thread is in one. */
void threads_check_collective(struct call *call);

/* A call would seldom meet what another thread does at the same time, since most return at once.
 * So the first few from each place stay a moment, without the lock, as in a real library. */
bool threads_should_linger(void);
void threads_linger(void);

#endif
