/* unfinished.h: collectives that only some members have entered, once no more can happen. */
#ifndef MPISIM_WORLD_COLLECTIVE_UNFINISHED_H
#define MPISIM_WORLD_COLLECTIVE_UNFINISHED_H

#include "core/world/engine/communicator.h"

/* Reports those that nobody waits in, and that a member has ended without. */
void unfinished_report(struct world *world);

/* If nobody waits in the communicator's oldest one, appends the locations of the members that have
 * entered it, and the ids (int) of the processes that have not. */
void unfinished_list(const struct world *world, const struct communicator *communicator,
                     GArray *entered, GArray *absent);

/* As paths_explain, for the communicator's oldest one. */
bool unfinished_explain(const struct world *world, const struct communicator *communicator,
                        bool needs_shift, GArray *locations);

/* For a program that fails by itself: the same for any communicator, whose data may be mixed up. */
void unfinished_explain_failure(const struct world *world, GArray *locations);

#endif
