/* confirm.h: settles the candidates of a run, with a further run for each that is not proved. */
#ifndef MPISIM_CONFIRM_H
#define MPISIM_CONFIRM_H

#include "checker/deadlock/candidate.h"
#include "checker/runner/runner.h"

/* The deadlock that the run hid, with the answers of a run that hangs; or NULL. The caller frees
 * it. Sets run->has_doubts if a run that would have told came to no end. */
struct candidate *confirm_candidates(struct run *run, struct runner *runner,
                                     const struct run_options *options, GPtrArray *candidates);

#endif
