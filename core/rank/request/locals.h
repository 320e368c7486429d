/* locals.h: requests that are complete without the simulator, as one for MPI_PROC_NULL is.
 * A wait for any or some need not return them first. For the time of one wait, each is therefore
 * replaced by a proxy, whose operation the simulator can choose like any other. */
#ifndef MPISIM_LOCALS_H
#define MPISIM_LOCALS_H

#include "core/rank/request/request.h"

/* Each takes the active requests of a call, with NULL in place of the others. */

/* At least one is complete. Returns the index of the one that a wait for any is to return. */
int locals_choose_any(struct request *const *requests, int count);

/* All are complete. Tells for each whether a wait for some is to leave it for a later call.
 * The caller frees the result. */
bool *locals_hold_back(struct request *const *requests, int count, bool may_hold_all);

#endif
