#include "checker/alternatives/finder.h"
#include "core/system/interruption.h"

enum {
    ALTERNATIVE_LIMIT = 1 << 21,
    SUBSET_BITS_LIMIT = 12,
    MASK_BITS = 64,
};

bool finder_wants(const struct finder *finder, int position)
{
    return position != LOG_NONE && history_point(finder->history, position)->role == ROLE_DEFAULT;
}

bool finder_comes_after(struct finder *finder, vertex cause, vertex outcome)
{
    return cause == NEVER ||
           (outcome != NEVER && cause >= outcome &&
            reach_latest(&finder->thread, &finder->history->graph, cause) >= outcome);
}

static bool is_full(const struct finder *finder)
{
    return finder->alternatives->len >= ALTERNATIVE_LIMIT;
}

void finder_offer(struct finder *finder, struct alternative alternative)
{
    if (alternative.possible == NEVER)
        return;
    finder->possible++;
    if (alternative.position < finder->last_deviation && alternative.kind != TRY_ORDER &&
        reach_latest(&finder->deviation, &finder->history->graph, alternative.possible) == ALWAYS)
        return;
    if (is_full(finder))
        finder->omissions |= OMITTED_TOO_MANY;
    else
        g_array_append_val(finder->alternatives, alternative);
}

static void try_match(struct finder *finder, int receive, int send)
{
    struct history *history = finder->history;
    const struct operation_history *taker = &history->operations[receive];
    const struct operation_history *given = &history->operations[send];
    int position = taker->point;
    vertex rival = NEVER;
    if (LOG_AT(finder->event_log, operation, send)->cancelled) {
        if (LOG_AT(finder->event_log, operation, receive)->mode == RECEIVE_PROBE)
            return;
        bool cancel_first = position == LOG_NONE || given->point < position;
        position = cancel_first ? given->point : position;
        rival = cancel_first ? taker->settled : given->settled;
    }
    if (!finder_wants(finder, position) ||
        finder_comes_after(finder, given->started, taker->finished))
        return;
    finder_offer(finder,
                 (struct alternative){.kind = TRY_MATCH,
                                      .position = position,
                                      .subject = receive,
                                      .value = (uint64_t)send,
                                      .possible = history_could_match(history, send, receive),
                                      .rival = rival});
}

/* From each source, a receive can have only the oldest message that is left, or that a cancel
 * would leave. */
static void try_source(struct finder *finder, int receive, int head)
{
    struct queues *queues = &finder->history->queues;
    for (int at = queues_first_left(queues, finder->event_log, head, receive);
         at < queues->entries[head].end; at++) {
        int send = queues->entries[at].operation;
        const struct log_operation *sent = LOG_AT(finder->event_log, operation, send);
        if (sent->partner != LOG_NONE && sent->partner < receive)
            continue;
        if (send == LOG_AT(finder->event_log, operation, receive)->partner)
            return;
        try_match(finder, receive, send);
        if (!sent->cancelled)
            return;
    }
}

static void try_sources(struct finder *finder, int receive)
{
    struct history *history = finder->history;
    const struct log_operation *taker = LOG_AT(finder->event_log, operation, receive);
    bool any = taker->peer_member == LOG_NONE;
    bool is_open = any || taker->partner == LOG_NONE;
    if (!history->has_cancelled_sends &&
        !(is_open && finder_wants(finder, history->operations[receive].point)))
        return;

    const struct queues *queues = &history->queues;
    struct queued key = queues_offers(taker, any ? 0 : taker->peer_member);
    for (int head = queues_seek(queues, &key); head < queues->count;
         head = queues->entries[head].end) {
        if (any)
            key.source = queues->entries[head].source;
        if (!queues_within(queues, head, &key))
            return;
        try_source(finder, receive, head);
    }
}

static void try_cancel(struct finder *finder, int operation)
{
    const struct operation_history *known = &finder->history->operations[operation];
    if (!LOG_AT(finder->event_log, operation, operation)->cancelled &&
        finder_wants(finder, known->point))
        finder_offer(finder, (struct alternative){.kind = TRY_CANCEL,
                                                  .position = known->point,
                                                  .subject = operation,
                                                  .possible = known->cancel_called,
                                                  .rival = NEVER});
}

static void offer_result(struct finder *finder, int wait, enum alternative_kind kind,
                         uint64_t value, vertex complete)
{
    const struct wait_history *known = &finder->history->waits[wait];
    finder_offer(finder, (struct alternative){.kind = kind,
                                              .position = known->point,
                                              .subject = wait,
                                              .value = value,
                                              .possible = graph_join(&finder->history->graph,
                                                                     known->blocked, complete),
                                              .rival = NEVER});
}

/* `complete` has, for each operation of the wait, when it could be returned. */
static void try_subsets(struct finder *finder, int wait, const vertex *complete, uint64_t possible,
                        uint64_t returned)
{
    for (uint64_t subset = possible; subset != 0; subset = (subset - 1) & possible) {
        vertex all = ALWAYS;
        for (uint64_t left = subset; left != 0; left &= left - 1)
            all = graph_join(&finder->history->graph, all, complete[__builtin_ctzll(left)]);
        if (subset != returned)
            offer_result(finder, wait, TRY_SOME, subset, all);
    }
}

static void try_results(struct finder *finder, int index)
{
    struct history *history = finder->history;
    const struct log_wait *wait = LOG_AT(finder->event_log, wait, index);
    g_autofree vertex *complete = g_new(vertex, wait->operand_count);
    vertex all = ALWAYS;
    uint64_t possible = 0;
    uint64_t returned = 0;
    int possible_count = 0;
    int returned_count = 0;
    for (int i = 0; i < wait->operand_count; i++) {
        int operand = wait_operand(finder->event_log, index, i);
        complete[i] = history_completion(history, operand, history->waits[index].blocked);
        if (finder_comes_after(finder, complete[i], history->waits[index].resumed))
            complete[i] = NEVER;
        if (wait->mode == WAIT_ALL)
            all = graph_join(&history->graph, all, complete[i]);
        bool was_returned = LOG_AT(finder->event_log, operation, operand)->finished_in == index;
        possible |= (uint64_t)(complete[i] != NEVER) << i % MASK_BITS;
        returned |= (uint64_t)was_returned << i % MASK_BITS;
        possible_count += complete[i] != NEVER;
        returned_count += was_returned;
    }

    bool has_subsets = wait->mode == WAIT_SOME && possible_count > 1;
    if (wait->mode == WAIT_ALL) {
        if (returned_count == 0)
            offer_result(finder, index, TRY_ALL, 0, all);
    } else if (has_subsets && wait->operand_count <= MASK_BITS &&
               possible_count <= SUBSET_BITS_LIMIT) {
        try_subsets(finder, index, complete, possible, returned);
    } else {
        finder->omissions |= has_subsets ? OMITTED_TOO_MANY : 0;
        for (int i = 0; i < wait->operand_count; i++) {
            int operand = wait_operand(finder->event_log, index, i);
            if (returned_count > 1 ||
                LOG_AT(finder->event_log, operation, operand)->finished_in != index)
                offer_result(finder, index, TRY_ONE, (uint64_t)i, complete[i]);
        }
    }
}

void finder_try_wait(struct finder *finder, int wait)
{
    int operand = wait_operand(finder->event_log, wait, 0);
    if (LOG_AT(finder->event_log, operation, operand)->poll)
        try_sources(finder, operand);
    else if (finder_wants(finder, finder->history->waits[wait].point))
        try_results(finder, wait);
}

static void try_event(struct finder *finder, const struct log_event *event)
{
    struct history *history = finder->history;
    if (event->type == EVENT_START) {
        const struct log_operation *started = LOG_AT(finder->event_log, operation, event->subject);
        if (started->kind == OPERATION_RECEIVE && !started->poll)
            try_sources(finder, event->subject);
    } else if (event->type == EVENT_CANCEL) {
        try_cancel(finder, event->subject);
    } else if (event->type == EVENT_RESUME && history->waits[event->subject].point != LOG_NONE &&
               history_point(history, history->waits[event->subject].point)->subject ==
                   event->subject) {
        finder_try_polls(finder, event->subject);
    }
}

/* Thread by thread, since each needs a pass over the graph to tell what depends on it. */
static void try_threads(struct finder *finder)
{
    const struct event_log *event_log = finder->event_log;
    g_autofree int *next = g_new(int, event_log->events->len + event_log->threads->len);
    int *first = next + event_log->events->len;
    for (guint thread = 0; thread < event_log->threads->len; thread++)
        first[thread] = LOG_NONE;
    for (int i = (int)event_log->events->len - 1; i >= 0; i--) {
        next[i] = first[LOG_AT(event_log, event, i)->thread];
        first[LOG_AT(event_log, event, i)->thread] = i;
    }
    for (int thread = 0; thread < (int)event_log->threads->len && !interruption_is_due();
         thread++) {
        finder->thread = reach_make(thread, NEVER);
        for (int i = first[thread]; i != LOG_NONE && !interruption_signal(); i = next[i]) {
            if (is_full(finder))
                finder->omissions |= OMITTED_TOO_MANY;
            else
                try_event(finder, LOG_AT(event_log, event, i));
        }
        finder_try_claims(finder);
        reach_clear(&finder->thread);
        g_clear_pointer(&finder->busy_rounds, g_hash_table_unref);
    }
}

static int compare_by_point(const void *left, const void *right)
{
    const struct alternative *a = left;
    const struct alternative *b = right;
    return a->position != b->position ? a->position - b->position : b->possible - a->possible;
}

static int compare_by_rank(const void *left, const void *right)
{
    return ((const struct alternative *)left)->rank - ((const struct alternative *)right)->rank;
}

/* Every point gets its latest sender before any gets a second one, so that a search that cannot
 * finish still visits the whole run, and with the delays that programs expect least. */
static void put_in_order(GArray *alternatives)
{
    g_array_sort(alternatives, compare_by_point);
    struct alternative *all = (struct alternative *)(void *)alternatives->data;
    for (guint i = 1; i < alternatives->len; i++)
        all[i].rank = all[i].position == all[i - 1].position ? all[i - 1].rank + 1 : 0;
    g_array_sort(alternatives, compare_by_rank);
}

GArray *alternatives_find(struct history *history, unsigned *omissions)
{
    struct finder finder = {.history = history,
                            .event_log = history->event_log,
                            .alternatives = g_array_new(false, false, sizeof(struct alternative)),
                            .last_deviation = LOG_NONE};
    for (int position = 0; position < (int)history->points->len; position++) {
        const struct point *point = history_point(history, position);
        if (point->role == ROLE_DEVIATION) {
            finder.last_deviation = position;
            finder.deviation = reach_make(LOG_NONE, point->decided);
        } else if (point->kind == POINT_START && point->role == ROLE_DEFAULT) {
            finder_try_orders(&finder, position);
        }
    }
    finder.contest = contest_new(history);
    /* All runs below this one would keep such a deviation, and so repeat those without it. */
    if (finder.last_deviation != LOG_NONE &&
        contest_is_idle(finder.contest, history_point(history, finder.last_deviation)))
        g_array_set_size(finder.alternatives, 0);
    else
        try_threads(&finder);
    contest_free(finder.contest);
    reach_clear(&finder.deviation);
    g_clear_pointer(&finder.spot_checked, g_hash_table_unref);
    put_in_order(finder.alternatives);
    *omissions |= finder.omissions;
    return finder.alternatives;
}
