/* dependence.h: why a program fails its own check here, and perhaps not on another MPI.
 * Silent reruns take one of the standard's freedoms the other way, first everywhere and then, by
 * bisection, at the fewest calls that make the program pass. */
#ifndef MPISIM_DEPENDENCE_H
#define MPISIM_DEPENDENCE_H

#include "checker/runner/runner.h"

/* If nothing explains the failure of `run`, which took so long, adds what it
 * depends on to the report. It makes no run for a program that has not failed. */
void dependence_report(struct runner *runner, const struct run *run, enum rerun_scope scope,
                       int64_t duration_us);

#endif
