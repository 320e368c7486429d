/* pending.h: transfers that an origin has begun, until it has seen them done.
 * Each is a request, with or without a handle, and MPI owns its buffers meanwhile. */
#ifndef MPISIM_RANK_RMA_PENDING_H
#define MPISIM_RANK_RMA_PENDING_H

#include "core/rank/datatype/datatype.h"
#include "core/rank/rma/win.h"

/* The origin's memory in a transfer. A buffer that the call lacks has no type. */
struct origin_side {
    struct buffer data, compare, result;
};

/* Logs the entry, unless it is NULL because there is nothing to move. `target` may be NULL. */
int pending_launch(struct win *win, struct target *target, struct entry *entry,
                   const struct origin_side *origin, struct form form);

/* Blocks until the transfers to `target`, or all for NULL, are done. Returns their first error. */
int pending_finish(struct win *win, struct target *target);

/* The target is about to be freed, though another thread may have just begun a transfer to it. */
void pending_disown(struct target *target);

#endif
