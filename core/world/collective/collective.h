/* collective.h: collectives. Each is one instance that says, for every member, whom it must wait
 * for. Members are matched by the order of their calls on a communicator, and the rounds of a
 * persistent collective by their number. */
#ifndef MPISIM_WORLD_COLLECTIVE_H
#define MPISIM_WORLD_COLLECTIVE_H

#include "core/world/engine/communicator.h"
#include "core/world/engine/operation.h"

entry_handler collective_commit;

/* Whether some members have entered a collective that others have not. */
bool collectives_are_open(const struct communicator *communicator);

void collectives_destroy(struct world *world, struct communicator *communicator);

#endif
