/* wait.h: waits and tests: which operations they return, and when. */
#ifndef MPISIM_WAIT_H
#define MPISIM_WAIT_H

#include "core/world/engine/operation.h"

entry_handler wait_commit, wait_commit_abandon, wait_commit_startall;

/* The wait that an operation's own entry asks for in its flags. */
entry_handler wait_commit_implied;

void wait_notice_done(struct world *world, struct operation *operation);

/* Ends the thread's wait, which has all that it needs, and replies. */
void wait_end(struct world *world, struct thread *thread);

#endif
