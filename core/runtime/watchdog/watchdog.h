/* watchdog.h: ends a run that must not go on, and says where a rank is that keeps it waiting.
 * A rank may compute for hours, so silence alone ends nothing. */
#ifndef MPISIM_WATCHDOG_H
#define MPISIM_WATCHDOG_H

#include "core/runtime/live_run.h"

/* Stops the world after a signal, at the deadline, or if ranks can no longer be started.
 * Returns whether it has ended, for whatever reason. */
bool watchdog_cuts_short(struct live_run *run);

/* The same for each entry that is committed: it seldom reads the clock. */
void watchdog_count_entry(struct live_run *run);

/* For each nap while no entry comes. `awaited` has the turn, or is NULL if the world has stalled.
 */
void watchdog_wait(struct live_run *run, const struct process *awaited);

#endif
