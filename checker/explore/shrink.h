/* shrink.h: cuts a schedule down to the answers that make a difference. */
#ifndef MPISIM_SHRINK_H
#define MPISIM_SHRINK_H

#include "checker/runner/runner.h"

/* What a schedule has to go on showing. */
struct symptom {
    bool (*shows)(struct symptom *symptom, const struct run *run);
    bool skips_search; /* it is no hidden deadlock */
};

/* Answers that overrule a default, none of which can be left out without losing the symptom, as
 * far as a bounded number of runs can tell. NULL if `answers` themselves do not show it. */
GArray *shrink_answers(struct runner *runner, const GArray *answers, struct symptom *symptom);

#endif
