/* gate.h: an operation that is done when its own process says so: a generalized request, or a
 * partitioned send that waits for its partitions. */
#ifndef MPISIM_WORLD_GATE_H
#define MPISIM_WORLD_GATE_H

#include "core/world/engine/world.h"

entry_handler gate_commit, gate_commit_open, gate_commit_local;

#endif
