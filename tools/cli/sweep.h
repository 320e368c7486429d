/* sweep.h: does a command's work for each number of ranks that -n lists, into one report. */
#ifndef MPISIM_SWEEP_H
#define MPISIM_SWEEP_H

#include "tools/cli/command_runner.h"

/* Makes the runs for one number of ranks. `runner->base.report` is then for that number alone. */
typedef void sweep_work(struct command_runner *runner, void *context);

/* The runner is open. With several numbers in `runner->rank_counts`, the smallest comes first, all
 * see the same files and input, and the largest leaves its files. The report's JSON member
 * "rank_counts" then has the result of each. */
void sweep(struct command_runner *runner, sweep_work *work, void *context);

#endif
