/* polls.h: whether a load may be that of a loop which waits for a flag.
 * A loop whose first round succeeds runs just as a single load does, so the source must tell. */
#ifndef MPISIM_BUFFER_POLLS_H
#define MPISIM_BUFFER_POLLS_H

#include "core/world/interface/site.h"

/* For world_setup.may_poll. True if there is no source to look at. */
bool load_may_poll(const struct site *site, bool is_small);

#endif
