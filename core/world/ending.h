/* ending.h: processes that exit, abort or crash, and what that means for the run. */
#ifndef MPISIM_ENDING_H
#define MPISIM_ENDING_H

#include "core/world/world.h"

entry_handler ending_commit_stop, ending_commit_exit;

/* Takes a process out of the run: none of its threads has another turn. */
void ending_remove(struct world *world, struct process *process, enum process_state state);

#endif
