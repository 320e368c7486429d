/* witness.h: turns a finding of some run into a report: the shortest schedule that shows it, a
 * real run of that schedule, and the steps that lead there. */
#ifndef MPISIM_WITNESS_H
#define MPISIM_WITNESS_H

#include "checker/explore/tree/walk.h"
#include "checker/report/report.h"

struct witnesses {
    struct walk *walk;
    struct report *report;
    bool has_shown; /* a run has shown its output */
    int failures_saved, warnings_saved;
};

/* Reports what is new among the findings of a run. */
void witnesses_examine(struct witnesses *witnesses, const struct run *run);

#endif
