#include "checker/explore/tree/plan.h"

#include "checker/alternatives/startall.h"

struct planner {
    struct plan *plan;
    struct history *history;
    const struct event_log *event_log;
    GArray *turns; /* by resource: how many of its claims are planned */
};

void plan_init(struct plan *plan)
{
    plan->points = g_array_new(false, false, sizeof(struct point));
    plan->orders = g_array_new(false, false, sizeof(struct planned_answer));
}

void plan_clear(struct plan *plan)
{
    g_array_unref(plan->points);
    g_array_unref(plan->orders);
}

static int compare_moments(const struct thread_position *a, const struct thread_position *b)
{
    if (a->process != b->process)
        return a->process - b->process;
    if (a->thread != b->thread)
        return a->thread - b->thread;
    return (a->count > b->count) - (a->count < b->count);
}

static int compare_orders(const void *left, const void *right)
{
    const struct planned_answer *a = left;
    const struct planned_answer *b = right;
    int order = compare_moments(&a->moment, &b->moment);
    if (order != 0)
        return order;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (int)a->part - (int)b->part;
}

struct planned_answer *plan_find(const struct plan *plan, const struct choice *choice)
{
    struct planned_answer key = {
        {choice->thread->process->id, choice->thread->index, choice->count},
        choice->kind,
        choice->part};
    return plan->orders->len == 0
               ? NULL
               : bsearch(&key, plan->orders->data, plan->orders->len, sizeof key, compare_orders);
}

static struct thread_position operation_moment(const struct planner *planner, int index)
{
    const struct log_operation *operation = LOG_AT(planner->event_log, operation, index);
    return history_moment(planner->history, operation->thread, operation->count);
}

static void order_operation(struct planner *planner, int operation, enum choice_kind kind,
                            int value)
{
    struct planned_answer order = {operation_moment(planner, operation), kind, 0, value,
                                   LOG_AT(planner->event_log, operation, operation)->site};
    g_array_append_val(planner->plan->orders, order);
}

static void order_match(struct planner *planner, int receive, int send)
{
    const struct log_operation *taker = LOG_AT(planner->event_log, operation, receive);
    const struct log_operation *sent = LOG_AT(planner->event_log, operation, send);
    if (taker->peer_member == LOG_NONE || taker->poll)
        order_operation(planner, receive, CHOICE_MATCH, sent->rank);
    if (!taker->blocking)
        order_operation(planner, receive, CHOICE_CANCEL, false);
    if (!sent->blocking && taker->mode != RECEIVE_PROBE)
        order_operation(planner, send, CHOICE_CANCEL, false);
}

/* `result` is NULL for the one that the wait had. */
static bool returns(const struct planner *planner, int wait, int position,
                    const struct alternative *result)
{
    int operand = wait_operand(planner->event_log, wait, position);
    if (!result)
        return LOG_AT(planner->event_log, operation, operand)->finished_in == wait;
    return result->kind == TRY_ONE    ? result->value == (uint64_t)position
           : result->kind == TRY_SOME ? result->value >> position & 1
                                      : true;
}

static void order_result(struct planner *planner, int index, const struct alternative *result)
{
    const struct log_wait *wait = LOG_AT(planner->event_log, wait, index);
    int first = wait_operand(planner->event_log, index, 0);
    const struct log_operation *probe = LOG_AT(planner->event_log, operation, first);
    if (probe->poll && probe->partner == LOG_NONE)
        order_operation(planner, first, CHOICE_MATCH, CHOICE_NONE);
    else if (probe->poll)
        order_match(planner, first, probe->partner);
    if (probe->poll)
        return;

    struct planned_answer order = {history_moment(planner->history, wait->thread, wait->count),
                                   wait->mode == WAIT_ANY ? CHOICE_ANY : CHOICE_READY, 0,
                                   CHOICE_NONE, wait->site};
    for (int i = 0; wait->mode == WAIT_ANY && i < wait->operand_count; i++)
        if (returns(planner, index, i, result))
            order.value = i;
    for (int part = 0; part < (wait->mode == WAIT_SOME ? wait->operand_count : 1); part++) {
        order.part = (uint32_t)part;
        if (order.kind == CHOICE_READY)
            order.value = returns(planner, index, part, result);
        g_array_append_val(planner->plan->orders, order);
    }
}

static void order_earlier_polls(struct planner *planner, int wait)
{
    while ((wait = planner->history->waits[wait].earlier_poll) != LOG_NONE)
        order_result(planner, wait, NULL);
}

/* `requests` is NULL for the order that the call had. */
static void order_starts(struct planner *planner, int first, const int *requests)
{
    int count = startall_size(planner->event_log, first);
    for (int part = 0; part < count - 1; part++) {
        const struct log_choice *choice = LOG_AT(planner->event_log, choice, first + part);
        struct planned_answer order = {
            history_moment(planner->history, choice->thread, choice->count), CHOICE_START,
            (uint32_t)part, requests ? requests[part] : choice->answer, choice->site};
        g_array_append_val(planner->plan->orders, order);
    }
}

static void order_turn(struct planner *planner, int index)
{
    const struct log_claim *claim = LOG_AT(planner->event_log, claim, index);
    if (claim->resource >= planner->turns->len)
        g_array_set_size(planner->turns, (guint)claim->resource + 1);
    order_operation(planner, claim->operation, CHOICE_TURN,
                    g_array_index(planner->turns, int, claim->resource)++);
}

static void keep(struct planner *planner, struct point point)
{
    g_array_append_val(planner->plan->points, point);
    switch (point.kind) {
    case POINT_MATCH:
        order_match(planner, point.subject,
                    LOG_AT(planner->event_log, operation, point.subject)->partner);
        break;
    case POINT_CANCEL:
        order_operation(planner, point.subject, CHOICE_WITHHOLD, true);
        break;
    case POINT_WAIT:
    case POINT_POLLS:
        order_earlier_polls(planner, point.subject);
        order_result(planner, point.subject, NULL);
        break;
    case POINT_START:
        order_starts(planner, point.subject, NULL);
        break;
    case POINT_TURN:
        order_turn(planner, point.subject);
        break;
    }
}

static struct thread_position deviate_in_match(struct planner *planner, int receive, int send)
{
    const struct log_operation *taker = LOG_AT(planner->event_log, operation, receive);
    order_match(planner, receive, send);
    if (!taker->poll)
        return operation_moment(planner, receive);
    order_earlier_polls(planner, taker->finished_in);
    return history_point(planner->history, planner->history->operations[receive].point)->moment;
}

/* Returns the moment of the point that the alternative will be in its own run. */
static struct thread_position deviate(struct planner *planner,
                                      const struct alternative *alternative)
{
    int subject = alternative->subject;
    switch (alternative->kind) {
    case TRY_MATCH:
        return deviate_in_match(planner, subject, (int)alternative->value);
    case TRY_CANCEL:
        order_operation(planner, subject, CHOICE_WITHHOLD, true);
        return operation_moment(planner, subject);
    case TRY_TURN:
        order_turn(planner, subject);
        return operation_moment(planner, LOG_AT(planner->event_log, claim, subject)->operation);
    case TRY_ORDER: {
        struct startall startall = startall_study(planner->history, subject);
        g_autofree int *requests = startall_order(&startall, alternative->value);
        order_starts(planner, subject, requests);
        startall_clear(&startall);
        break;
    }
    default:
        order_earlier_polls(planner, subject);
        order_result(planner, subject, alternative);
    }
    return history_point(planner->history, alternative->position)->moment;
}

/* Marks what the alternative needs. */
static bool is_ours(struct history *history, const struct alternative *alternative)
{
    vertex forbidden[] = {history_point(history, alternative->position)->decided,
                          alternative->rival};
    vertex floor = forbidden[0];
    for (guint i = (guint)alternative->position; i < history->points->len; i++)
        floor = MIN(floor, history_point(history, (int)i)->decided);
    if (!graph_mark_past(&history->graph, alternative->possible, floor, forbidden))
        return false;
    for (guint i = (guint)alternative->position; i < history->points->len; i++) {
        const struct point *point = history_point(history, (int)i);
        if (point->role == ROLE_DEVIATION && alternative->kind != TRY_ORDER &&
            !graph_is_marked(&history->graph, point->decided))
            return false;
    }
    return true;
}

bool plan_alternative(struct plan *plan, struct history *history,
                      const struct alternative *alternative)
{
    if (!is_ours(history, alternative))
        return false;
    g_autoptr(GArray) turns = g_array_new(false, true, sizeof(int));
    struct planner planner = {plan, history, history->event_log, turns};
    for (int position = 0; position < (int)history->points->len; position++) {
        struct point point = *history_point(history, position);
        if (position > alternative->position) {
            point.role = ROLE_WITNESS;
            point.lineage = 0;
        }
        if (position < alternative->position || graph_is_marked(&history->graph, point.decided))
            keep(&planner, point);
    }
    struct point deviation = {.moment = deviate(&planner, alternative), .role = ROLE_DEVIATION};
    g_array_append_val(plan->points, deviation);
    g_array_sort(plan->orders, compare_orders);
    return true;
}

static int compare_pointed(const void *a, const void *b)
{
    return compare_moments(&(*(struct point *const *)a)->moment,
                           &(*(struct point *const *)b)->moment);
}

bool plan_arrange(const struct plan *plan, struct history *history)
{
    guint planned = plan->points->len;
    struct point *first = (struct point *)(void *)plan->points->data;
    g_autofree struct point **sorted = g_new(struct point *, planned + 1);
    for (guint i = 0; i < planned; i++)
        sorted[i] = first + i;
    qsort((void *)sorted, planned, sizeof *sorted, compare_pointed);

    GArray *arranged = g_array_sized_new(false, true, sizeof(struct point), history->points->len);
    g_array_set_size(arranged, planned);
    guint found = 0;
    for (guint i = 0; i < history->points->len; i++) {
        struct point *point = history_point(history, (int)i);
        struct point **same = (struct point **)bsearch((void *)&point, (void *)sorted, planned,
                                                       sizeof *sorted, compare_pointed);
        if (!same) {
            g_array_append_val(arranged, *point);
            continue;
        }
        point->role = (*same)->role;
        point->orders_tried = (*same)->orders_tried;
        point->lineage = (*same)->lineage;
        g_array_index(arranged, struct point, *same - first) = *point;
        found++;
    }
    g_array_unref(history->points);
    history->points = arranged;
    if (found == planned)
        history_index_points(history);
    return found == planned;
}
