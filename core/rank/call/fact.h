/* fact.h: tells the simulator of this process's objects, if the run is being shown. */
#ifndef MPISIM_RANK_FACT_H
#define MPISIM_RANK_FACT_H

#include "core/rank/call/object.h"

/* `keyval` is that of an attribute or callback, and otherwise NULL. */
void fact_tell(enum fact_action action, const struct object *object, const struct object *keyval);

#endif
