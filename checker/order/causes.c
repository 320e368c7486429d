/* causes.c: what MPI makes a match or a completion wait for. */
#include "checker/order/causes.h"

#include "core/common/envelope.h"

/* By when everything that is ahead of `key` in its queue is matched or cancelled. */
static vertex settled_before(struct history *history, struct queued key)
{
    struct queues *queues = &history->queues;
    int end = queues_seek(queues, &key);
    int at = end;
    while (queues_within(queues, at - 1, &key) && !queues->entries[at - 1].is_known)
        at--;
    vertex settled = queues_within(queues, at - 1, &key) ? queues->entries[at - 1].settled : ALWAYS;
    for (; at < end; at++) {
        struct queued *entry = &queues->entries[at];
        settled =
            graph_join(&history->graph, settled, history->operations[entry->operation].settled);
        entry->settled = settled;
        entry->is_known = true;
    }
    return settled;
}

/* Neither side may overtake an older one that the other side fits (3.5). */
vertex history_could_match(struct history *history, int send, int receive)
{
    struct graph *graph = &history->graph;
    const struct log_operation *sent = LOG_AT(history->event_log, operation, send);
    struct queued key = queues_offers(LOG_AT(history->event_log, operation, receive), sent->member);
    key.operation = send;
    vertex ready =
        graph_join(graph, history->operations[send].started, history->operations[receive].started);
    ready = graph_join(graph, ready, settled_before(history, key));

    key.sends = false;
    key.operation = receive;
    for (int i = 0; i < ENVELOPE_PATTERNS / (history->queues.has_any_tag ? 1 : 2); i++) {
        struct source_tag pattern =
            envelope_pattern((struct source_tag){sent->member, sent->tag}, i);
        key.source = pattern.source == MPI_ANY_SOURCE ? LOG_NONE : pattern.source;
        key.tag = pattern.tag;
        ready = graph_join(graph, ready, settled_before(history, key));
    }
    return ready;
}

static vertex entry_of(const struct history *history, int collective, int member)
{
    const struct event_log *event_log = history->event_log;
    int operation =
        member < 0 ? LOG_NONE
                   : log_number(event_log,
                                LOG_AT(event_log, collective, collective)->first_member + member);
    return operation == LOG_NONE ? NEVER : history->operations[operation].started;
}

/* By when the first `count` members of one group have entered. */
static vertex group_entered(struct history *history, int collective, int group, int count)
{
    const struct log_collective *whole = LOG_AT(history->event_log, collective, collective);
    struct entered *entered = &history->entered[collective];
    if (!entered->through)
        entered->through = g_new(vertex, whole->size);
    int first = group == 0 ? 0 : whole->first_size;
    vertex *through = entered->through + first;
    for (int *known = &entered->known[group]; *known < count; ++*known) {
        through[*known] = graph_join(&history->graph, *known > 0 ? through[*known - 1] : ALWAYS,
                                     entry_of(history, collective, first + *known));
        if (through[*known] == NEVER)
            return NEVER;
    }
    return count > 0 ? through[count - 1] : ALWAYS;
}

static vertex collective_completion(struct history *history, const struct log_operation *member)
{
    const struct log_share *share = LOG_AT(history->event_log, share, member->share);
    int index = share->collective;
    const struct log_collective *whole = LOG_AT(history->event_log, collective, index);
    struct members needed = order_needed(
        share->need, (struct seat){member->member, whole->root, whole->size, whole->first_size});
    if (needed.end - needed.first == 1)
        return entry_of(history, index, needed.first);
    vertex entered = ALWAYS;
    if (needed.first < whole->first_size)
        entered = group_entered(history, index, 0, MIN(needed.end, whole->first_size));
    if (needed.end > whole->first_size)
        entered = graph_join(&history->graph, entered,
                             group_entered(history, index, 1, needed.end - whole->first_size));
    for (int i = 0; i < share->source_count; i++)
        entered = graph_join(
            &history->graph, entered,
            entry_of(history, index, log_number(history->event_log, share->first_source + i)));
    return entered;
}

vertex history_completion(struct history *history, int operation, vertex asked)
{
    const struct log_operation *recorded = LOG_AT(history->event_log, operation, operation);
    const struct operation_history *known = &history->operations[operation];
    bool after_cancel = known->cancel_called != NEVER && known->cancel_called < asked;
    if (recorded->kind == OPERATION_COLLECTIVE)
        return collective_completion(history, recorded);
    if (history->opens_late && (recorded->opener == operation || recorded->is_buffered_access))
        return ALWAYS;
    if (history->opens_late && recorded->opener != LOG_NONE)
        return graph_join(&history->graph, known->started, known->settled);
    if (recorded->buffered)
        return after_cancel ? known->settled : ALWAYS;
    return graph_join(&history->graph, known->settled, after_cancel ? ALWAYS : known->signalled);
}
