/* clocks.h: finds what a program does when its ranks' clocks disagree.
 * The default run is made again with some ranks' clocks gaining a day at each reading. If the same
 * calls come of it, the time was only measured, and the lines that have changed show where it is
 * printed. If not, the ranks may hang or disagree, which is a finding; otherwise it is a gap. */
#ifndef MPISIM_EXPLORE_CLOCKS_H
#define MPISIM_EXPLORE_CLOCKS_H

#include "checker/runner/runner.h"

/* `first` is the default run, with the answers of `start` (or NULL). This sets runner->timed_lines,
 * and makes the digest of `first` agree with it. Returns a run to examine and free, or NULL. */
struct run *clocks_vary(struct runner *runner, struct run *first, const GArray *start);

#endif
