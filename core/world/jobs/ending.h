/* ending.h: processes that exit, abort or crash, and what that means for the run. */
#ifndef MPISIM_ENDING_H
#define MPISIM_ENDING_H

#include "core/world/engine/world.h"

entry_handler ending_commit_stop, ending_commit_exit;

#endif
