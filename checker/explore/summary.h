/* summary.h: how much an exploration has covered, and so what it has proved. */
#ifndef MPISIM_SUMMARY_H
#define MPISIM_SUMMARY_H

#include "checker/report/report.h"

enum { SHARD_LIMIT = 1 << 20 };

struct summary {
    uint64_t runs;
    bool complete;     /* every run of its shard was made */
    bool has_merged;   /* some runs stand for several matchings */
    int shard, shards; /* from 1 */
    int polls;
    /* The bounds that came into play. */
    bool bounds_polls, bounds_overtaking, has_threads;
};

/* Sets the report's runs, and its "exploration" in the JSON, and says what was proved. */
void summary_report(const struct summary *summary, struct report *report);

/* From a whole JSON report. False if that has none. */
bool summary_from_json(struct summary *summary, json_t *report);

void summary_add(struct summary *whole, const struct summary *part);

#endif
