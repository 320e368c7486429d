/* channels.h: pairs partitioned sends with their receives.
 * They match in the order in which they were initialised, and never match other messages (MPI 5.0,
 * 4.2.3). So the n-th of each peer and tag talks on the communicator's n-th private copy. */
#ifndef MPISIM_CHANNELS_H
#define MPISIM_CHANNELS_H

#include "core/rank/p2p/transfer.h"

/* The envelope to use in place of this one. It lasts as long as the communicator. */
struct envelope channels_next(struct envelope envelope, bool sends);

/* Accepts NULL. */
void channels_free(struct channels *channels);

#endif
