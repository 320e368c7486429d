/* budget.h: shares the work between the tree, which can prove, and samples, which find more.
 * They take turns, which grow longer. Turns are counted in runs, so the report does not depend on
 * speed or jobs; only with --max-time alone are they counted in time. */
#ifndef MPISIM_BUDGET_H
#define MPISIM_BUDGET_H

#include "core/common/base.h"

struct budget {
    bool is_sampling; /* in this turn */
    int round;
    uint64_t runs_left; /* of this turn, like... */
    int64_t end_us;     /* ...the time at which it ends, or 0 */
    int64_t unit_us;    /* 0 if turns are counted in runs */
    double estimate;
    bool has_few_ranks; /* so a tree that merges is likely to end */
};

/* `estimate` is a guess at the runs of the tree, and `max_runs` is 0 for any number. */
struct budget budget_start(double estimate, uint64_t max_runs, int ranks);

/* Whether a hopeless tree could not even try the root's children within the bounds. `run_us` is
 * how long the default run took. */
bool budget_is_beyond(double estimate, uint64_t children, int64_t run_us, uint64_t max_runs);

/* Samples alone, without end. */
struct budget budget_of_samples(void);

/* Begins the next turn if this one is over. `merges` says that the tree has met equal states, so
 * it may be far smaller than its estimate. */
void budget_update(struct budget *budget, bool merges);

#endif
