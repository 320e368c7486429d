#include "checker/order/causes.h"

struct thread_progress {
    vertex latest;
    int open_poll;     /* the last wait, if it was a poll that has not been made a point yet */
    vertex completing; /* in a late history: since when it is in MPI_Win_complete, or NEVER */
};

/* The claims of a resource that were granted last, and commute with each other. */
struct commuting_claims {
    int first; /* LOG_NONE before any grant */
    vertex after;
    GArray *claims;
    guint joined; /* so many of their releases are in `released` */
    vertex released;
};

struct builder {
    struct history *history;
    struct thread_progress *threads;
    GArray *epochs; /* by resource */
    vertex latest_start;
    GArray *signals; /* by serial: by when it has been raised as often as so far */
};

struct thread_position history_moment(const struct history *history, int thread, uint32_t count)
{
    const struct log_thread *recorded = LOG_AT(history->event_log, thread, thread);
    return (struct thread_position){recorded->process, recorded->index, count};
}

static void add_point(struct history *history, enum point_kind kind, int subject, vertex decided,
                      struct thread_position moment)
{
    struct point point = {kind, subject, decided, moment};
    g_array_append_val(history->points, point);
}

static void add_operation_point(struct history *history, enum point_kind kind, int subject,
                                int operation)
{
    const struct log_operation *recorded = LOG_AT(history->event_log, operation, operation);
    add_point(history, kind, subject, history->operations[operation].settled,
              history_moment(history, recorded->thread, recorded->count));
}

static void close_polls(struct builder *builder, int thread)
{
    struct history *history = builder->history;
    int last = builder->threads[thread].open_poll;
    if (last == LOG_NONE)
        return;
    builder->threads[thread].open_poll = LOG_NONE;
    int first = last;
    while (history->waits[first].earlier_poll != LOG_NONE)
        first = history->waits[first].earlier_poll;

    /* A probe's sender may go on before the probe has returned. */
    int operand = wait_operand(history->event_log, last, 0);
    vertex decided = history->waits[last].resumed;
    if (LOG_AT(history->event_log, operation, operand)->poll &&
        history->operations[operand].settled != NEVER)
        decided = history->operations[operand].settled;
    add_point(history, POINT_POLLS, last, decided,
              history_moment(history, thread, LOG_AT(history->event_log, wait, first)->count));
}

/* The thread's next step, which also needs `cause`. */
static vertex step(struct builder *builder, int thread, vertex cause)
{
    struct thread_progress *state = &builder->threads[thread];
    const struct log_thread *recorded = LOG_AT(builder->history->event_log, thread, thread);
    /* Whatever made a later thread or process has happened by now. */
    if (state->latest == ALWAYS &&
        (recorded->index > 0 ? !recorded->is_followed : recorded->job > 0))
        state->latest = builder->latest_start;
    return state->latest = graph_add(&builder->history->graph, state->latest, cause, thread);
}

static void take_match(struct history *history, int receive)
{
    const struct log_operation *taker = LOG_AT(history->event_log, operation, receive);
    const struct log_operation *send = LOG_AT(history->event_log, operation, taker->partner);
    vertex match = graph_add(&history->graph, history_could_match(history, taker->partner, receive),
                             history->operations[receive].started, -1);
    history->operations[receive].settled = match;
    if (taker->mode != RECEIVE_PROBE)
        history->operations[taker->partner].settled = match;
    if (!taker->poll && (taker->peer_member == LOG_NONE || !taker->blocking || !send->blocking))
        add_operation_point(history, POINT_MATCH, receive, receive);
}

static void take_cancel(struct builder *builder, const struct log_event *event)
{
    struct history *history = builder->history;
    const struct log_operation *recorded = LOG_AT(history->event_log, operation, event->subject);
    struct operation_history *known = &history->operations[event->subject];
    close_polls(builder, event->thread);
    known->cancel_called = step(builder, event->thread, ALWAYS);
    if (!recorded->cancelled)
        return;
    known->settled = graph_add(&history->graph, known->cancel_called, ALWAYS, -1);
    history->has_cancelled_sends |= recorded->kind == OPERATION_SEND;
    add_operation_point(history, POINT_CANCEL, event->subject, event->subject);
}

bool wait_is_fruitful(const struct event_log *event_log, int wait)
{
    for (int i = 0; i < LOG_AT(event_log, wait, wait)->operand_count; i++) {
        const struct log_operation *operand =
            LOG_AT(event_log, operation, wait_operand(event_log, wait, i));
        if (operand->finished_in == wait && (!operand->poll || operand->partner != LOG_NONE))
            return true;
    }
    return false;
}

static void take_resume(struct builder *builder, const struct log_event *event)
{
    struct history *history = builder->history;
    const struct event_log *event_log = history->event_log;
    const struct log_wait *wait = LOG_AT(event_log, wait, event->subject);
    struct wait_history *known = &history->waits[event->subject];
    vertex needed = ALWAYS;
    for (int i = 0; i < wait->operand_count; i++) {
        int operand = wait_operand(event_log, event->subject, i);
        if (LOG_AT(event_log, operation, operand)->finished_in != event->subject)
            continue;
        vertex complete = history_completion(history, operand, known->blocked);
        needed = graph_join(&history->graph, needed, MAX(complete, ALWAYS));
    }
    known->resumed = step(builder, event->thread, needed);

    if (wait->poll) {
        known->earlier_poll = builder->threads[event->thread].open_poll;
        builder->threads[event->thread].open_poll = event->subject;
        if (wait_is_fruitful(event_log, event->subject))
            close_polls(builder, event->thread);
    } else if (wait->mode != WAIT_ALL && wait->operand_count > 1) {
        add_point(history, POINT_WAIT, event->subject, known->resumed,
                  history_moment(history, event->thread, wait->count));
    }
}

static struct commuting_claims *epoch_of(struct builder *builder, const struct log_claim *claim)
{
    while (builder->epochs->len <= claim->resource) {
        struct commuting_claims empty = {LOG_NONE, ALWAYS, g_array_new(false, false, sizeof(int)),
                                         0, ALWAYS};
        g_array_append_val(builder->epochs, empty);
    }
    return &g_array_index(builder->epochs, struct commuting_claims, claim->resource);
}

/* By when the claims of the epoch are released, as far as that has happened. */
static vertex epoch_released(struct history *history, struct commuting_claims *epoch)
{
    for (; epoch->joined < epoch->claims->len; epoch->joined++) {
        vertex released =
            history->claims[g_array_index(epoch->claims, int, epoch->joined)].released;
        if (released == NEVER)
            break;
        epoch->released = graph_join(&history->graph, epoch->released, released);
    }
    return epoch->released;
}

static void take_grant(struct builder *builder, int index)
{
    struct history *history = builder->history;
    const struct log_claim *claim = LOG_AT(history->event_log, claim, index);
    struct commuting_claims *epoch = epoch_of(builder, claim);
    struct claim_history *known = &history->claims[index];
    known->after_all = epoch_released(history, epoch);
    known->epoch_before = epoch->first + 1;
    if (epoch->first == LOG_NONE ||
        !claims_commute(claim, LOG_AT(history->event_log, claim, epoch->first))) {
        g_array_set_size(epoch->claims, 0);
        *epoch =
            (struct commuting_claims){index, known->after_all, epoch->claims, 0, known->after_all};
    }
    g_array_append_val(epoch->claims, index);
    known->epoch = epoch->first + 1;

    struct operation_history *operation = &history->operations[claim->operation];
    operation->settled =
        graph_add(&history->graph, operation->started, epoch->after, OWNER_OF_GRANTS);
    if (claim->brief)
        known->released = operation->settled;
    add_operation_point(history, POINT_TURN, index, claim->operation);
}

static vertex *signal_of(struct builder *builder, int serial)
{
    while (builder->signals->len <= (guint)serial)
        g_array_append_vals(builder->signals, &(vertex){ALWAYS}, 1);
    return &g_array_index(builder->signals, vertex, serial);
}

/* What one who hears from the thread has to wait for. MPI_Win_complete may tell one target while it
 * still waits for another. */
static vertex heard_from(const struct builder *builder, int thread)
{
    const struct thread_progress *state = &builder->threads[thread];
    return state->completing == NEVER ? state->latest : state->completing;
}

static void take_raise(struct builder *builder, const struct log_event *event)
{
    close_polls(builder, event->thread);
    step(builder, event->thread, ALWAYS);
    vertex now = heard_from(builder, event->thread);
    vertex *raised = signal_of(builder, event->subject);
    *raised = graph_join(&builder->history->graph, *raised, now);
}

static void take_dependency(struct builder *builder, const struct log_edge *dependency)
{
    struct history *history = builder->history;
    vertex *signalled = &history->operations[dependency->operation].signalled;
    *signalled = graph_join(&history->graph, *signalled, *signal_of(builder, dependency->signal));
}

/* Of an access in a late history: the lock or start of its epoch. Otherwise NULL. */
static struct operation_history *late_opener(const struct history *history, int operation)
{
    int opener = LOG_AT(history->event_log, operation, operation)->opener;
    bool is_access = opener != LOG_NONE && opener != operation;
    return history->opens_late && is_access ? &history->operations[opener] : NULL;
}

static void take_start(struct builder *builder, const struct log_event *event)
{
    struct history *history = builder->history;
    if (!LOG_AT(history->event_log, operation, event->subject)->poll)
        close_polls(builder, event->thread);
    vertex started = builder->latest_start = step(builder, event->thread, ALWAYS);
    const struct operation_history *opener = late_opener(history, event->subject);
    int exposure = LOG_AT(history->event_log, operation, event->subject)->exposure;
    builder->threads[event->thread].completing = NEVER;
    if (opener && exposure != LOG_NONE)
        started = graph_join(&history->graph, started, history->operations[exposure].started);
    else if (opener && opener->settled != NEVER)
        started = graph_join(&history->graph, started,
                             graph_join(&history->graph, opener->settled, opener->signalled));
    history->operations[event->subject].started = started;
}

/* A late lock counts as finished once an access has shown that it is held. */
static void take_finish(struct builder *builder, const struct log_event *event)
{
    struct history *history = builder->history;
    const struct log_operation *recorded = LOG_AT(history->event_log, operation, event->subject);
    struct thread_progress *state = &builder->threads[event->thread];
    struct operation_history *known = &history->operations[event->subject];
    struct operation_history *opener = late_opener(history, event->subject);
    if (opener && recorded->exposure != LOG_NONE) {
        vertex *arrived = &history->operations[recorded->exposure].signalled;
        *arrived = graph_join(&history->graph, *arrived, MAX(known->settled, ALWAYS));
    }
    if (!history->opens_late ||
        !(recorded->is_buffered_access || recorded->opener == event->subject))
        known->finished = state->latest;
    if (opener && opener->finished == NEVER)
        opener->finished = known->finished;
}

static void take_release(struct builder *builder, const struct log_event *event)
{
    struct history *history = builder->history;
    int lock = LOG_AT(history->event_log, claim, event->subject)->operation;
    vertex granted = history->operations[lock].settled;
    close_polls(builder, event->thread);
    history->claims[event->subject].released =
        history->opens_late && LOG_AT(history->event_log, operation, lock)->opener == lock
            ? graph_join(&history->graph, step(builder, event->thread, ALWAYS), granted)
            : step(builder, event->thread, granted);
}

static void take_block(struct builder *builder, const struct log_event *event)
{
    struct history *history = builder->history;
    const struct event_log *event_log = history->event_log;
    struct thread_progress *state = &builder->threads[event->thread];
    if (!LOG_AT(event_log, wait, event->subject)->poll)
        close_polls(builder, event->thread);
    history->waits[event->subject].blocked = step(builder, event->thread, ALWAYS);
    int first = wait_operand(event_log, event->subject, 0);
    if (history->opens_late && LOG_AT(event_log, operation, first)->exposure != LOG_NONE)
        state->completing = state->latest;
}

static void take_event(struct builder *builder, const struct log_event *event)
{
    struct history *history = builder->history;
    const struct event_log *event_log = history->event_log;
    int subject = event->subject;
    switch (event->type) {
    case EVENT_START:
        take_start(builder, event);
        break;
    case EVENT_MATCH:
        take_match(history, subject);
        break;
    case EVENT_CANCEL:
        take_cancel(builder, event);
        break;
    case EVENT_ENABLE:
        if (history->operations[subject].settled == NEVER)
            history->operations[subject].settled = heard_from(builder, event->thread);
        break;
    case EVENT_RAISE:
        take_raise(builder, event);
        break;
    case EVENT_FOLLOW:
        close_polls(builder, event->thread);
        step(builder, event->thread, *signal_of(builder, subject));
        break;
    case EVENT_DEPEND:
        take_dependency(builder, LOG_AT(event_log, edge, subject));
        break;
    case EVENT_FINISH:
        take_finish(builder, event);
        break;
    case EVENT_BLOCK:
        take_block(builder, event);
        break;
    case EVENT_RESUME:
        take_resume(builder, event);
        break;
    case EVENT_CHOICE: {
        const struct log_choice *choice = LOG_AT(event_log, choice, subject);
        if (choice->kind != CHOICE_START || choice->part > 0)
            break;
        close_polls(builder, event->thread);
        add_point(history, POINT_START, subject, step(builder, event->thread, ALWAYS),
                  history_moment(history, event->thread, choice->count));
        break;
    }
    case EVENT_GRANT:
        take_grant(builder, subject);
        break;
    case EVENT_RELEASE:
        take_release(builder, event);
        break;
    }
}

static int compare_points(const void *a, const void *b)
{
    return ((const struct point *)a)->decided - ((const struct point *)b)->decided;
}

static void take_events(struct history *history)
{
    const struct event_log *event_log = history->event_log;
    struct builder builder = {history, g_new(struct thread_progress, event_log->threads->len),
                              g_array_new(false, false, sizeof(struct commuting_claims)), ALWAYS,
                              g_array_new(false, false, sizeof(vertex))};
    for (guint i = 0; i < event_log->threads->len; i++)
        builder.threads[i] = (struct thread_progress){ALWAYS, LOG_NONE, NEVER};
    for (guint i = 0; i < event_log->events->len; i++)
        take_event(&builder, LOG_AT(event_log, event, i));
    for (guint i = 0; i < event_log->threads->len; i++)
        close_polls(&builder, (int)i);
    g_array_sort(history->points, compare_points);

    for (guint i = 0; i < builder.epochs->len; i++)
        g_array_unref(g_array_index(builder.epochs, struct commuting_claims, i).claims);
    g_array_unref(builder.epochs);
    g_array_unref(builder.signals);
    g_free(builder.threads);
}

static void build(struct history *history, const struct event_log *event_log, bool opens_late)
{
    *history = (struct history){
        .event_log = event_log,
        .opens_late = opens_late,
        .operations = g_new(struct operation_history, event_log->operations->len),
        .waits = g_new(struct wait_history, event_log->waits->len),
        .claims = g_new(struct claim_history, event_log->claims->len),
        .entered = g_new0(struct entered, event_log->collectives->len),
        .points = g_array_new(false, false, sizeof(struct point)),
    };
    for (guint i = 0; i < event_log->operations->len; i++)
        history->operations[i] =
            (struct operation_history){NEVER, NEVER, NEVER, NEVER, LOG_NONE, ALWAYS};
    for (guint i = 0; i < event_log->waits->len; i++)
        history->waits[i] = (struct wait_history){NEVER, NEVER, LOG_NONE, LOG_NONE};
    for (guint i = 0; i < event_log->claims->len; i++)
        history->claims[i] = (struct claim_history){.after_all = NEVER, .released = NEVER};
    queues_init(&history->queues, event_log);
    take_events(history);
}

void history_init(struct history *history, const struct event_log *event_log)
{
    build(history, event_log, false);
}

void history_init_late(struct history *history, const struct event_log *event_log)
{
    build(history, event_log, true);
}

void history_clear(struct history *history)
{
    for (guint i = 0; i < history->event_log->collectives->len; i++)
        g_free(history->entered[i].through);
    g_free(history->entered);
    g_free(history->operations);
    g_free(history->waits);
    g_free(history->claims);
    g_array_unref(history->points);
    queues_clear(&history->queues);
    graph_clear(&history->graph);
}

static void index_operation(struct history *history, int operation, int position)
{
    const struct log_operation *recorded = LOG_AT(history->event_log, operation, operation);
    history->operations[operation].point = position;
    if (recorded->partner != LOG_NONE && recorded->mode != RECEIVE_PROBE)
        history->operations[recorded->partner].point = position;
}

static void index_waits(struct history *history, int last, int position)
{
    for (int wait = last; wait != LOG_NONE; wait = history->waits[wait].earlier_poll) {
        history->waits[wait].point = position;
        int operand = wait_operand(history->event_log, wait, 0);
        if (LOG_AT(history->event_log, operation, operand)->poll)
            index_operation(history, operand, position);
    }
}

void history_index_points(struct history *history)
{
    for (int position = 0; position < (int)history->points->len; position++) {
        const struct point *point = history_point(history, position);
        if (point->kind == POINT_MATCH || point->kind == POINT_CANCEL)
            index_operation(history, point->subject, position);
        else if (point->kind == POINT_TURN)
            index_operation(history, LOG_AT(history->event_log, claim, point->subject)->operation,
                            position);
        else if (point->kind != POINT_START)
            index_waits(history, point->subject, position);
    }
}
