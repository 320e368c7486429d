/* progress.h: the line on a terminal that shows how far an exploration is. */
#ifndef MPISIM_PROGRESS_H
#define MPISIM_PROGRESS_H

#include "checker/explore/sampling/coverage.h"

struct progress {
    bool wanted, visible;
    gint64 started, next;
};

/* It stays silent unless standard error is a terminal. */
struct progress progress_start(void);

bool progress_is_due(const struct progress *progress);

/* `left` is a guess at the runs to come. */
void progress_show(struct progress *progress, uint64_t runs, double left,
                   const struct coverage_totals *totals);

void progress_hide(struct progress *progress);

#endif
