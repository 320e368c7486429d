/* checks.h: which checks the program got, judged by the code that called MPI. */
#ifndef MPISIM_CHECKS_H
#define MPISIM_CHECKS_H

#include "checker/report/report.h"

#define CHECKS_MISSING "not checked: "

/* From all the runs so far, fills report->checks, and remarks on those that were missing. */
void checks_compute(struct report *report);

#endif
