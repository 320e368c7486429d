/* deadlock.h: says who waits for whom once nothing can move. */
#ifndef MPISIM_DEADLOCK_H
#define MPISIM_DEADLOCK_H

#include "core/world/engine/world.h"

/* Ends the run: as a deadlock, unless a fault or a chooser is the cause. */
void deadlock_judge(struct world *world);

#endif
