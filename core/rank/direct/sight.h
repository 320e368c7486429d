/* sight.h: watches the senders' lanes for the messages of a wait that has been logged. */
#ifndef MPISIM_SIGHT_H
#define MPISIM_SIGHT_H

#include "core/rank/direct.h"

/* The wait's notes are all known, and its wishes have their sequences. Returns as direct_ask. */
struct reply *sight_await(struct direct_wait *wait);

#endif
