/* deadlock.h: says who waits for whom once nothing can move. */
#ifndef MPISIM_DEADLOCK_H
#define MPISIM_DEADLOCK_H

#include "core/world/engine/world.h"

/* Ends the run: as a deadlock, unless a fault or a chooser is the cause. */
void deadlock_judge(struct world *world);

/* Adds a finding that says who waits for whom. */
void deadlock_describe(const struct world *world, struct deadlock_rules rule,
                       struct finding_sink *sink);

#endif
