/* conform.h: tests a real MPI library against the standard, and measures its habits. */
#ifndef MPISIM_CONFORM_H
#define MPISIM_CONFORM_H

#include "checker/report/report.h"
#include "tools/conform/library.h"

struct conform_options {
    struct library_options library;
    int repeats, jobs;
    const char *results; /* the folder for the programs that show violations */
    const char *model;   /* where to write the habits; NULL not to measure them */
    FILE *table;         /* gets a line for each verdict as they come, in order; or NULL */
};

/* Fills in the report. `tests` holds the litmus programs to run. */
void conform(const GPtrArray *tests, const struct conform_options *options, struct report *report);

#endif
