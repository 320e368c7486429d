/* tasks.h: OpenMP may run a task at once, in the thread that creates it. A task that blocks in MPI
 * then keeps back all later ones. */
#ifndef MPISIM_EXPLORE_TASKS_H
#define MPISIM_EXPLORE_TASKS_H

#include "checker/explore/witness.h"

/* If the first run, which took `first_us`, had tasks: reports what is found when all ranks, or
 * every other one, run theirs at once. `start` has the answers of all runs, or is NULL. */
void tasks_vary(struct runner *runner, const struct visit *first, int64_t first_us,
                const GArray *start, struct witnesses *witnesses);

#endif
