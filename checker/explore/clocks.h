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

/* Whether the program gave up because a clock showed that it had polled for long. Needless failures
 * of a poll use up any time limit in the end, which tells nothing of the program. */
bool clocks_explain_failure(struct runner *runner, const struct run *run);

#endif
