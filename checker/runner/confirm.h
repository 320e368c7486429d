/* confirm.h: settles the candidates of a run, with a further run for each that is not proved. */
#ifndef MPISIM_CONFIRM_H
#define MPISIM_CONFIRM_H

#include "checker/deadlock/candidate.h"
#include "checker/runner/trial.h"

/* The deadlock that the trial hid, with the answers of a run that hangs; or NULL. The caller frees
 * it. Sets trial->has_doubts if a run that would have told came to no end. */
struct candidate *confirm_candidates(struct trial *trial, struct stage *stage,
                                     const struct script *script, GPtrArray *candidates);

#endif
