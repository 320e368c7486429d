/* progress.h: whom each member of a collective waits for, and when it may leave.
 * Over a whole collective, the work is constant for each member and each row of its tables. */
#ifndef MPISIM_WORLD_COLLECTIVE_PROGRESS_H
#define MPISIM_WORLD_COLLECTIVE_PROGRESS_H

#include "core/world/collective/cost.h"
#include "core/world/collective/instance.h"

enum need progress_need(const struct member *member);

/* Counts a member in, and completes the operations that can now complete, maybe its own. */
void progress_enter(struct world *world, const struct cost *cost, struct member *member);

/* Whether a member that waits needs `other` to enter. */
bool progress_awaits(const struct member *member, int other);

#endif
