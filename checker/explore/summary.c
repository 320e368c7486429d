#include "checker/explore/summary.h"

#define SUMMARY_FORMAT "{s:b, s:i, s:i, s:i, s:{s:b, s:b, s:b}}"

void summary_report(const struct summary *summary, struct report *report)
{
    bool complete = summary->complete && !report->cut_short && !report->failure;
    report->runs = summary->runs;
    report->is_exhaustive = complete && summary->shards == 1;
    report->has_merged = summary->has_merged;
    if (complete && summary->shards > 1)
        report_remark(report,
                      "this is shard %d of %d: `mpisim merge` joins the JSON reports of all",
                      summary->shard, summary->shards);
    if (complete && summary->has_threads)
        report_gap(report, "the order of the threads within a rank was not explored");
    json_object_set_new(report->extra, "exploration",
                        json_pack(SUMMARY_FORMAT, "complete", complete, "shard", summary->shard,
                                  "shards", summary->shards, "polls", summary->polls, "bounds",
                                  "polls", summary->bounds_polls, "overtaking",
                                  summary->bounds_overtaking, "threads", summary->has_threads));
}

bool summary_from_json(struct summary *summary, json_t *report)
{
    json_int_t runs;
    int complete, polls, overtaking, threads;
    if (json_unpack(report, "{s:I, s:" SUMMARY_FORMAT "}", "runs", &runs, "exploration", "complete",
                    &complete, "shard", &summary->shard, "shards", &summary->shards, "polls",
                    &summary->polls, "bounds", "polls", &polls, "overtaking", &overtaking,
                    "threads", &threads) != 0)
        return false;
    summary->runs = (uint64_t)runs;
    summary->complete = complete;
    summary->bounds_polls = polls;
    summary->bounds_overtaking = overtaking;
    summary->has_threads = threads;
    return runs >= 0 && summary->shard >= 1 && summary->shard <= summary->shards &&
           summary->shards <= SHARD_LIMIT;
}

void summary_add(struct summary *whole, const struct summary *part)
{
    whole->runs += part->runs;
    whole->complete &= part->complete;
    whole->bounds_polls |= part->bounds_polls;
    whole->bounds_overtaking |= part->bounds_overtaking;
    whole->has_threads |= part->has_threads;
}
