#include "checker/explore/tree/reduction.h"

#include "checker/explore/outcomes.h"
#include "checker/explore/tree/walk.h"
#include "checker/order/state_log.h"

/* A smaller tree is done before hashes have paid, and its report can count the matchings. */
enum { SMALL_TREE_RUNS = 256 };

static bool has_mode(const struct walk *walk, enum tree_mode mode)
{
    return walk->options.modes & mode;
}

bool reduction_merges(const struct walk *walk)
{
    return has_mode(walk, TREE_MERGES) && !has_mode(walk, TREE_NEVER_HASHES) &&
           !seen_has_given_up(walk->seen);
}

bool reduction_hashes(const struct walk *walk)
{
    return reduction_merges(walk) ||
           (has_mode(walk, TREE_CLOSES_LOOPS) && !has_mode(walk, TREE_NEVER_HASHES));
}

static bool meets_bound_on_claims(const struct visit *visit)
{
    for (guint i = 0; visit->bounds && i < visit->bounds->len; i++) {
        enum bound_kind kind = g_array_index(visit->bounds, struct bound, i).kind;
        if (kind == BOUND_OVERTAKING || kind == BOUND_REREADING)
            return true;
    }
    return false;
}

static unsigned wishes_of(const struct walk *walk, struct visit *visit)
{
    const struct state_log *state_log = visit->event_log->state_log;
    unsigned wishes = 0;
    if (has_mode(walk, TREE_MERGES) || meets_bound_on_claims(visit) ||
        visit_estimate(visit, 0, visit_children(visit)) > SMALL_TREE_RUNS) {
        bool may_loop = visit->event_log->claims->len > 0 || visit->omissions & OMITTED_POLLS;
        wishes = TREE_MERGES | (may_loop ? TREE_CLOSES_LOOPS : 0);
    }
    if (!state_log)
        return wishes;
    if (state_log->splits && state_log->must_not_split && state_log->cells->len > 0)
        wishes |= TREE_WHOLE_TARGETS;
    if (reduction_merges(walk) && (state_log->has_cancels || state_log->has_ready_sends))
        wishes |= TREE_CAREFUL;
    if (seen_outputs(walk->seen) >= OUTCOMES_COUNTED && seen_repeats_within(walk->seen, UINT64_MAX))
        wishes |= TREE_IGNORES_OUTPUT;
    return wishes | (state_log->is_too_costly ? TREE_NEVER_HASHES : 0);
}

static bool may_merge(const struct visit *visit)
{
    const struct run_result *result = &visit->run->result;
    return visit->alternatives && visit->wishes == 0 && result->end == WORLD_FINISHED &&
           !result->changes_files && !result->reaches_out && !result->unordered &&
           !visit->event_log->state_log->has_more_state;
}

void reduction_apply(struct walk *walk, struct visit *visit)
{
    if (has_mode(walk, TREE_NEVER_HASHES))
        return;
    visit->wishes = wishes_of(walk, visit) & ~walk->options.modes;
    if (!reduction_merges(walk))
        return;
    if (!may_merge(visit)) {
        seen_pass(walk->seen);
        return;
    }
    uint64_t output =
        has_mode(walk, TREE_IGNORES_OUTPUT) ? 0 : transcript_digest(&visit->run->transcript) | 1;
    seen_merge(walk->seen, &(struct merged_run){visit->identity, visit->locks_early, output,
                                                has_mode(walk, TREE_CAREFUL), &visit->history,
                                                visit->alternatives});
    visit->is_merged = seen_is_merged(walk->seen, visit->identity);
    g_clear_pointer(&visit->runs_below, g_free);
}
