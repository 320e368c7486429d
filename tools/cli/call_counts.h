/* call_counts.h: how often the ranks of one run make each MPI call that reaches the simulator. */
#ifndef MPISIM_CALL_COUNTS_H
#define MPISIM_CALL_COUNTS_H

#include "checker/report/report.h"

/* All zeros has counted nothing. */
struct call_counts {
    struct observer observer;
    GHashTable *counts; /* by interned name */
};

void call_counts_attach(struct call_counts *call_counts, struct world_setup *setup);

/* Makes them the report's JSON member "calls", and forgets them. */
void call_counts_report(struct call_counts *call_counts, struct report *report);

#endif
