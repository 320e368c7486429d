/* poll_offers.h: watches the senders' lanes for the messages of a wait that has been logged. */
#ifndef MPISIM_POLL_OFFERS_H
#define MPISIM_POLL_OFFERS_H

#include "core/rank/transport/direct/direct.h"

/* The wait's notes are all known, and its wishes have their sequences. Returns as direct_ask. */
struct reply *poll_offers_await(struct direct_wait *wait);

#endif
