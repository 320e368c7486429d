#include "core/world/collective/cost.h"

struct cost cost_measure(struct world *world, const struct communicator *communicator)
{
    struct cost cost = {0};
    const struct process *top = world_process(world, communicator->processes[0]);
    for (int distance = 1; distance < communicator->size; distance *= 2) {
        /* The farthest member that this level reaches. */
        int member = (int)smaller(2 * (int64_t)distance, communicator->size) - 1;
        struct route route =
            world_route(world, top, world_process(world, communicator->processes[member]));
        cost.tree.latency += route.latency;
        cost.tree.ns_per_byte += route.ns_per_byte;
        cost.hop.latency = larger(cost.hop.latency, route.latency);
        cost.hop.ns_per_byte = MAX(cost.hop.ns_per_byte, route.ns_per_byte);
    }
    return cost;
}

static vtime transfer_time(double ns_per_byte, int64_t bytes)
{
    return (vtime)(ns_per_byte * (double)bytes);
}

vtime cost_own(const struct cost *cost, int64_t bytes)
{
    return cost->hop.latency + transfer_time(cost->hop.ns_per_byte, bytes);
}

vtime cost_whole(const struct cost *cost, enum collective_pattern pattern, int64_t bytes)
{
    switch (pattern) {
    case PATTERN_NEIGHBOUR:
        return cost_own(cost, bytes);
    case PATTERN_SHARE:
    case PATTERN_SCATTER:
    case PATTERN_GATHER:
    case PATTERN_ALLGATHER:
    case PATTERN_ALLTOALL:
    case PATTERN_REDUCE_SCATTER: /* the levels split the data between them */
        return cost->tree.latency + transfer_time(cost->hop.ns_per_byte, bytes);
    default: /* each level carries all of it */
        return cost->tree.latency + transfer_time(cost->tree.ns_per_byte, bytes);
    }
}
