#include "checker/explore/tree/unexplored.h"

#include "core/common/envelope.h"
#include "core/common/hash.h"

/* Each costs a pass over the run, as running it would. */
enum { ALTERNATIVES_VERIFIED = 256 };

static void report_at(const struct event_log *event_log, int index, struct finding_sink *sink,
                      const char *what)
{
    const struct log_operation *operation = LOG_AT(event_log, operation, index);
    const struct log_thread *thread = LOG_AT(event_log, thread, operation->thread);
    finding_gap(sink, &(struct location){thread->job, thread->rank, operation->site},
                "%s was not explored", what);
}

static void *pattern_key(uint64_t context, int mailbox, struct source_tag pattern)
{
    return GSIZE_TO_POINTER(hash_mix(hash_mix(context, (uint64_t)mailbox),
                                     (uint64_t)pattern.source << 32 | (uint32_t)pattern.tag));
}

static void report_probed_cancels(const struct history *history, struct finding_sink *sink)
{
    const struct event_log *event_log = history->event_log;
    g_autoptr(GHashTable) patterns = NULL; /* that fit a send whose cancel was called */
    for (guint i = 0; i < event_log->operations->len; i++) {
        const struct log_operation *send = LOG_AT(event_log, operation, i);
        if (send->kind != OPERATION_SEND || history->operations[i].cancel_called == NEVER)
            continue;
        patterns = patterns ? patterns : g_hash_table_new(NULL, NULL);
        for (int k = 0; k < ENVELOPE_PATTERNS; k++)
            g_hash_table_add(
                patterns,
                pattern_key(send->context, send->peer_member,
                            envelope_pattern((struct source_tag){send->member, send->tag}, k)));
    }
    for (int i = 0; patterns && i < (int)event_log->operations->len; i++) {
        const struct log_operation *probe = LOG_AT(event_log, operation, i);
        int source = probe->peer_member == LOG_NONE ? MPI_ANY_SOURCE : probe->peer_member;
        if (probe->kind == OPERATION_RECEIVE && probe->mode == RECEIVE_PROBE &&
            g_hash_table_contains(patterns, pattern_key(probe->context, probe->member,
                                                        (struct source_tag){source, probe->tag})))
            report_at(event_log, i, sink, "whether a probe sees a message that is being cancelled");
    }
}

static void *alternative_key(const struct alternative *alternative)
{
    uint64_t place = (uint64_t)alternative->position << 32 | (uint32_t)alternative->subject;
    return GSIZE_TO_POINTER(hash_mix(hash_mix(place, alternative->kind), alternative->value));
}

/* How many of the run's choices the alternative is bound to; UINT_MAX if it cannot be planned. */
static guint points_needed(struct history *history, const struct alternative *alternative)
{
    struct plan plan;
    plan_init(&plan);
    guint points = plan_alternative(&plan, history, alternative) ? plan.points->len : UINT_MAX;
    plan_clear(&plan);
    return points;
}

/* The first of `further` that only `late` allows, or allows after fewer choices; or NULL. */
static const struct alternative *first_new(struct history *history, const GArray *alternatives,
                                           struct history *late, const GArray *further)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < alternatives->len; i++) {
        struct alternative *each = &g_array_index(alternatives, struct alternative, i);
        g_hash_table_insert(known, alternative_key(each), each);
    }
    for (guint i = 0, verified = 0; i < further->len; i++) {
        const struct alternative *each = &g_array_index(further, struct alternative, i);
        const struct alternative *same = g_hash_table_lookup(known, alternative_key(each));
        /* A search that has so many left is far from a proof, and their own runs will tell. */
        if (verified++ >= ALTERNATIVES_VERIFIED
                ? !same
                : points_needed(late, each) < (same ? points_needed(history, same) : UINT_MAX))
            return each;
    }
    return NULL;
}

/* The latest call that opens an epoch and is in the past of an alternative. */
static int opener_before(struct history *late, const struct alternative *alternative, int otherwise)
{
    graph_mark_past(&late->graph, alternative->possible, 0, (const vertex[]){NEVER, NEVER});
    for (int i = (int)late->event_log->operations->len; i-- > 0;)
        if (LOG_AT(late->event_log, operation, i)->opener == i &&
            graph_is_marked(&late->graph, late->operations[i].started))
            return i;
    return otherwise;
}

static void report_late_epochs(const struct plan *plan, struct history *history,
                               const GArray *alternatives, struct finding_sink *sink)
{
    const struct event_log *event_log = history->event_log;
    int first = 0;
    while (first < (int)event_log->operations->len &&
           LOG_AT(event_log, operation, first)->opener != first)
        first++;
    if (first == (int)event_log->operations->len)
        return;

    struct history late;
    history_init_late(&late, event_log);
    if (plan_arrange(plan, &late)) {
        g_autoptr(GArray) further = alternatives_find(&late, &(unsigned){0});
        const struct alternative *found = first_new(history, alternatives, &late, further);
        if (found)
            report_at(
                event_log, opener_before(&late, found, first), sink,
                "what happens if the calls of this epoch return before their target is ready");
    }
    history_clear(&late);
}

void unexplored_report(const struct plan *plan, struct history *history, const GArray *alternatives,
                       struct finding_sink *sink)
{
    const GArray *untried = history->event_log->untried;
    for (guint i = 0; i < untried->len; i++)
        finding_gap(sink, &g_array_index(untried, struct location, i),
                    "not every order in which threads get here was explored");
    if (history->event_log->has_unseen_races)
        finding_gap(sink, NULL,
                    "threads ran code whose atomic accesses are not watched, so races on those "
                    "were not explored");
    report_probed_cancels(history, sink);
    report_late_epochs(plan, history, alternatives, sink);
}
