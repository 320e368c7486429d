/* result.h: the data that the members of a collective get. Equal results are built once. */
#ifndef MPISIM_WORLD_COLLECTIVE_RESULT_H
#define MPISIM_WORLD_COLLECTIVE_RESULT_H

#include "core/world/collective/instance.h"

/* Takes a member into a scan. Call it in rank order, before the member's result is built. */
void result_extend_scan(struct world *world, struct member *member);

/* The packed result of a member whose need is met. The caller owns it. */
struct payload result_build(struct world *world, const struct member *member);

/* The same for a gather or scatter that is uneven: see COMPLETION_UNEVEN. A block that is too long
 * gives an error. */
void result_build_uneven(struct world *world, const struct member *member,
                         struct completion *result);

#endif
