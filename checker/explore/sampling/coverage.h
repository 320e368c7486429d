/* coverage.h: which predictions the runs have tried, for a search that does not come to its end.
 * The JSON form is the one source of the text, so that the reports of shards can be joined. */
#ifndef MPISIM_COVERAGE_H
#define MPISIM_COVERAGE_H

#include "checker/explore/sampling/predictions.h"
#include "checker/report/report.h"

struct coverage;

/* The predictions must outlive it. */
struct coverage *coverage_new(const struct predictions *predictions,
                              const struct event_log *event_log, bool is_shard);
void coverage_free(struct coverage *coverage);

/* Appends a uint32_t mark for each thing that the answers of a run try, and that has none yet. */
void coverage_list_marks(const struct coverage *coverage, const GArray *answers, GArray *marks);
void coverage_mark(struct coverage *coverage, const uint32_t *marks, size_t count);

struct coverage_totals {
    uint64_t alternatives, tried, unmatched_pairs;
};

struct coverage_totals coverage_totals(const struct coverage *coverage);

json_t *coverage_to_json(const struct coverage *coverage);

/* What two shards have covered between them, at least. It takes `whole`, which may be NULL. */
json_t *coverage_join(json_t *whole, json_t *part);

/* Takes the JSON, and adds it and its lines to the report. */
void coverage_report(json_t *json, struct report *report);

#endif
