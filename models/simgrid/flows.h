/* flows.h: transfers as SimGrid flows, which share the links that they cross.
 * SimGrid's clock only measures how long flows take: it is tied to virtual time anew whenever a
 * flow starts on an idle network. */
#ifndef MPISIM_FLOWS_H
#define MPISIM_FLOWS_H

#include "core/world/engine/world.h"

struct flows;

struct flows *flows_new(void);
void flows_free(struct flows *flows);

/* Its hosts must differ and have a route. */
void flows_carry(struct flows *flows, struct world *world, const struct network_transfer *transfer);

/* Lets the flows run up to `until`, which may be VTIME_NEVER, while the calling actor waits.
 * Returns true if it stopped sooner because some arrived. */
bool flows_advance(struct flows *flows, vtime until);

/* Forgets the run's transfers. */
void flows_finish(struct flows *flows);

#endif
