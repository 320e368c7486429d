/* traffic.h: what a collective puts on the links, where the network carries data. Once the members
 * that one needs have entered, what it receives is sent along the trees of cost.h, all at once. */
#ifndef MPISIM_WORLD_COLLECTIVE_TRAFFIC_H
#define MPISIM_WORLD_COLLECTIVE_TRAFFIC_H

#include "core/world/collective/instance.h"

/* Completes a member's operation at time `at`, or later if its data, which can be sent from `ready`
 * on, takes longer. */
void traffic_complete(struct world *world, struct operation *operation, vtime ready, vtime at);

#endif
