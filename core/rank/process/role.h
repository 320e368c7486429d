/* role.h: whether this process gets its clocks, ids and random numbers from mpisim.
 * The library is also loaded into the shells and tools round a rank, and into its children. */
#ifndef MPISIM_ROLE_H
#define MPISIM_ROLE_H

#include "core/wire/entry.h"

/* True in a rank, and in a process that is about to become one, unless the run leaves these things
 * to the system. link_settings and link_identity may then be used, even before the link is open. */
bool role_is_simulated(void);

/* The same, whatever is left to the system. */
bool role_is_rank(void);

/* The same as the first, and also in the children of its fork: they keep its ids, but live in real
 * time. */
bool role_has_ids(void);

/* Whether the link is open, and the calling thread is outside MPI and may write to it. */
bool role_may_speak(void);

/* Tells the simulator, if role_may_speak. */
void role_announce(enum process_event event);

#endif
