#include "checker/explore/budget.h"

#include "core/system/interruption.h"

#include <glib.h>

#define SMALL_TREE 1e4
#define HOPELESS_TREE 1e10

enum {
    UNIT_RUNS = 32,
    UNITS_OF_TIME = 32, /* in all that there is */
    FIRST_UNITS = 8,
    HOPELESS_FIRST_UNITS = 24,
    SAMPLES_SHARE = 8, /* to the tree's one, if that is hopeless */
    REUSE_GAIN = 32,   /* by which a run of the tree may be quicker than the default run */
    MERGING_SHARE = 8, /* times more for a tree of few ranks that merges */
    MANY_RANKS = 16,
    LAST_ROUND = 8, /* after which turns grow no longer */
};

static void begin_turn(struct budget *budget, bool is_sampling, uint64_t units)
{
    budget->is_sampling = is_sampling;
    budget->runs_left = budget->unit_us ? UINT64_MAX : units * UNIT_RUNS;
    budget->end_us =
        budget->unit_us ? g_get_monotonic_time() + (int64_t)units * budget->unit_us : 0;
}

struct budget budget_start(double estimate, uint64_t max_runs, int ranks)
{
    int64_t deadline_us = max_runs == 0 ? interruption_deadline_us() : 0;
    struct budget budget = {
        .unit_us = deadline_us ? MAX((deadline_us - g_get_monotonic_time()) / UNITS_OF_TIME, 1) : 0,
        .estimate = estimate,
        .has_few_ranks = ranks < MANY_RANKS};
    bool is_small = estimate <= MAX(SMALL_TREE, (double)max_runs);
    bool is_hopeless = !is_small && estimate >= HOPELESS_TREE && !budget.has_few_ranks;
    begin_turn(&budget, !is_small, is_hopeless ? HOPELESS_FIRST_UNITS : FIRST_UNITS);
    if (is_small)
        budget.runs_left = (uint64_t)MIN(2 * MAX(estimate, SMALL_TREE), (double)INT64_MAX);
    else
        budget.runs_left = is_hopeless ? HOPELESS_FIRST_UNITS * UNIT_RUNS : UNIT_RUNS / 2;
    return budget;
}

bool budget_is_beyond(double estimate, uint64_t children, int64_t run_us, uint64_t max_runs)
{
    int64_t deadline_us = interruption_deadline_us();
    if (estimate < HOPELESS_TREE || max_runs > 0)
        return estimate >= HOPELESS_TREE && children > max_runs;
    return deadline_us != 0 &&
           (int64_t)children * run_us / REUSE_GAIN > deadline_us - g_get_monotonic_time();
}

struct budget budget_of_samples(void)
{
    return (struct budget){.is_sampling = true, .runs_left = UINT64_MAX};
}

void budget_update(struct budget *budget, bool merges)
{
    if (budget->runs_left > 0 && (budget->end_us == 0 || g_get_monotonic_time() < budget->end_us))
        return;
    uint64_t units = UINT64_C(1) << budget->round;
    bool has_hope = merges || budget->estimate < HOPELESS_TREE;
    if (budget->is_sampling) {
        units *= merges && budget->has_few_ranks ? MERGING_SHARE : 1;
        /* A run of the tree is far cheaper than a sample where ranks are reused. */
        begin_turn(budget, false,
                   !has_hope         ? units
                   : budget->unit_us ? 2 * units
                                     : 16 * units * units);
        return;
    }
    budget->round = MIN(budget->round + 1, LAST_ROUND);
    begin_turn(budget, true, has_hope ? 2 * units : SAMPLES_SHARE * units);
}
