/* op_freedom.h: tries the other ways in which MPI may apply a user's reduction function (6.9.5):
 * to pieces of the buffer, in another bracketing, and if it is commutative in another order.
 * That is done in isolation, so the program sees only the calls that make its result. */
#ifndef MPISIM_OP_FREEDOM_H
#define MPISIM_OP_FREEDOM_H

#include "core/rank/collective/difference.h"
#include "core/rank/collective/op.h"

/* Reports a dependence on any of them, for the reduction that was called at `site`. */
void op_freedom_check(const struct op *op, const struct operands *operands, site_id site);

#endif
