/* outcomes.h: the distinct outputs of runs that break no rule. */
#ifndef MPISIM_OUTCOMES_H
#define MPISIM_OUTCOMES_H

#include "checker/report/report.h"
#include "checker/runner/runner.h"

enum { OUTCOMES_LISTED = 24, OUTCOMES_COUNTED = 1000 };

struct outcomes {
    struct runner *runner;
    int count;
    GPtrArray *listed; /* of runs, which kept their text */
    GArray *first;     /* the answers of the first */
};

void outcomes_init(struct outcomes *outcomes, struct runner *runner);
void outcomes_clear(struct outcomes *outcomes);

/* For a run whose output is new. */
void outcomes_add(struct outcomes *outcomes, const struct run *run);

/* If there are several, saves their schedules and adds the note. */
void outcomes_report(const struct outcomes *outcomes, struct report *report);

/* The same from the "outcomes" of several JSON reports, and the note of one of them. */
void outcomes_merge(json_t *parts, struct diagnostic *earlier, struct report *report);

#endif
