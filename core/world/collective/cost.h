/* cost.h: how long collectives take on a communicator, as trees of doubling distance. */
#ifndef MPISIM_WORLD_COLLECTIVE_COST_H
#define MPISIM_WORLD_COLLECTIVE_COST_H

#include "core/world/collective/collective.h"

struct cost {
    struct route tree; /* the sum over the levels */
    struct route hop;  /* the worst level */
};

struct cost cost_measure(struct world *world, const struct communicator *communicator);

/* From the entry of the last member that is needed until the result is there. */
vtime cost_whole(const struct cost *cost, enum collective_pattern pattern, int64_t bytes);

/* What a member spends even if it waits for nobody. Never more than cost_whole. */
vtime cost_own(const struct cost *cost, int64_t bytes);

#endif
