/* callers.h: picks the few frames of a call stack that a person needs to see. */
#ifndef MPISIM_CALLERS_H
#define MPISIM_CALLERS_H

#include "checker/findings/diagnostic.h"

/* Sets `is_shown` on the first callers of each span, and on those that tell its call from others
 * of the run at the same line. `sites` is the set of all the run's. */
void callers_choose(GPtrArray *diagnostics, GHashTable *sites);

/* Whether both show the same callers. */
bool callers_are_same(const struct backtrace *a, const struct backtrace *b);

#endif
