/* explorer.h: tries every behaviour of a program that the standard allows, one run for each. */
#ifndef MPISIM_EXPLORER_H
#define MPISIM_EXPLORER_H

#include "checker/runner/runner.h"

enum { EXPLORER_POLLS = 16, EXPLORER_SAMPLES = 10000 };

struct explorer_options {
    bool keeps_going;  /* past the first error */
    uint64_t max_runs; /* or 0 */
    int jobs;
    int shard, shards; /* from 1 */
    int polls;         /* how often in a row a poll that could succeed is refused */
    bool samples;
    bool seeded; /* the order of the runs is shuffled */
    uint64_t seed;
    bool saves;          /* the run that is shown is saved, even if it has no finding */
    const GArray *start; /* the answers of a run to try first, with its neighbours; or NULL */
};

/* Fills in the report: its findings, its runs, and what was proved. */
void explore(struct runner *runner, const struct explorer_options *options);

#endif
