#include "checker/explore/states/levels.h"

enum { BITS = 64, UNKNOWN = -1 };
#define WORK_LIMIT (INT64_C(1) << 26)

/* A vertex at which a point can be decided. */
struct way {
    vertex at;
    int position;
};

static bool is_choice(const struct history *history, const struct point *point, bool fears_cancels)
{
    return point->kind != POINT_MATCH || fears_cancels ||
           LOG_AT(history->event_log, operation, point->subject)->peer_member == LOG_NONE;
}

/* A row of polls is open from the answer to its first. */
static vertex opening_of(const struct history *history, const struct point *point)
{
    if (point->kind != POINT_POLLS)
        return point->decided;
    int first = point->subject;
    while (history->waits[first].earlier_poll != LOG_NONE)
        first = history->waits[first].earlier_poll;
    int operand = wait_operand(history->event_log, first, 0);
    return LOG_AT(history->event_log, operation, operand)->poll
               ? history->operations[operand].started
               : history->waits[first].blocked;
}

/* By when each collective has been entered by all. The caller frees it. */
static vertex *find_full_houses(struct history *history)
{
    const struct event_log *event_log = history->event_log;
    vertex *entered = g_new(vertex, event_log->collectives->len + 1);
    for (guint i = 0; i < event_log->collectives->len; i++) {
        const struct log_collective *collective = LOG_AT(event_log, collective, i);
        entered[i] = ALWAYS;
        for (int member = 0; member < collective->size; member++) {
            int operation = log_number(event_log, collective->first_member + member);
            entered[i] =
                graph_join(&history->graph, entered[i],
                           operation == LOG_NONE ? NEVER : history->operations[operation].started);
        }
    }
    return entered;
}

/* By wait: what it needs besides its causes, with no buffering. The caller frees it. */
static vertex *find_unbuffered_needs(struct history *history)
{
    const struct event_log *event_log = history->event_log;
    g_autofree vertex *entered = find_full_houses(history);
    vertex *needs = g_new(vertex, event_log->waits->len + 1);
    for (guint wait = 0; wait < event_log->waits->len; wait++)
        needs[wait] = ALWAYS;
    for (guint i = 0; i < event_log->operations->len; i++) {
        const struct log_operation *operation = LOG_AT(event_log, operation, i);
        if (operation->finished_in == LOG_NONE)
            continue;
        vertex need = ALWAYS;
        if (operation->kind == OPERATION_COLLECTIVE)
            need = entered[LOG_AT(event_log, share, operation->share)->collective];
        else if (operation->kind == OPERATION_SEND && operation->mode != SEND_BUFFERED)
            need = graph_join(&history->graph, history->operations[i].settled,
                              history->operations[i].signalled);
        needs[operation->finished_in] =
            graph_join(&history->graph, needs[operation->finished_in], need);
    }
    return needs;
}

/* Needs may point ahead, and so round in a circle, which is never got past. */
static void find_unbuffered(struct levels *levels, const struct graph *graph, const vertex *needs)
{
    int *level = levels->unbuffered = g_new(int, graph->count + 1);
    for (vertex at = 0; at < graph->count; at++)
        level[at] = UNKNOWN;
    g_autofree vertex *stack = g_new(vertex, graph->count + 1);
    for (vertex root = 0; root < graph->count; root++) {
        int depth = 0;
        if (level[root] == UNKNOWN)
            stack[depth++] = root;
        while (depth > 0) {
            vertex at = stack[depth - 1];
            const vertex causes[] = {graph->vertices[at].causes[0], graph->vertices[at].causes[1],
                                     needs[at]};
            int highest = levels->buffered[at];
            level[at] = LEVEL_NEVER;
            size_t i = 0;
            for (; i < COUNT_OF(causes) && level_of(level, causes[i]) != UNKNOWN; i++)
                highest = MAX(highest, level_of(level, causes[i]));
            if (i < COUNT_OF(causes))
                stack[depth++] = causes[i];
            else
                level[stack[--depth]] = highest;
        }
    }
}

/* For up to BITS points: raises `open_until` to the last point that need not come after one. */
static void find_rivals(const struct history *history, const int *positions, int count,
                        const GArray *ways, int *open_until)
{
    const struct graph *graph = &history->graph;
    vertex first = graph->count;
    for (int i = 0; i < count; i++)
        first = MIN(first, history_point(history, positions[i])->decided);
    g_autofree uint64_t *past = g_new0(uint64_t, graph->count - first);
    for (int i = 0; i < count; i++)
        past[history_point(history, positions[i])->decided - first] |= UINT64_C(1) << i;
    for (vertex at = first; at < graph->count; at++)
        for (int k = 0; k < 2; k++)
            if (graph->vertices[at].causes[k] >= first)
                past[at - first] |= past[graph->vertices[at].causes[k] - first];

    for (guint i = 0; i < ways->len; i++) {
        struct way way = g_array_index(ways, struct way, i);
        uint64_t missing = ~(way.at >= first ? past[way.at - first] : 0);
        int earliest = missing ? __builtin_ctzll(missing) : BITS;
        if (earliest < count)
            open_until[positions[earliest]] = MAX(open_until[positions[earliest]], way.position);
    }
}

static void find_closed(struct levels *levels, const struct history *history, const GArray *choices,
                        const GArray *ways)
{
    levels->is_closed = g_new0(bool, history->points->len + 1);
    g_autofree int *open_until = g_new0(int, history->points->len + 1);
    const int *positions = (const int *)(void *)choices->data;
    for (guint i = 0; i < choices->len; i += BITS)
        find_rivals(history, positions + i, (int)MIN(choices->len - i, BITS), ways, open_until);
    for (int i = 0, until = -1; i < (int)choices->len; i++) {
        levels->is_closed[positions[i]] = until < positions[i];
        until = MAX(until, open_until[positions[i]]);
    }
}

bool levels_init(struct levels *levels, struct history *history, const GArray *alternatives,
                 bool fears_cancels)
{
    struct graph *graph = &history->graph;
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) ways = g_array_new(false, false, sizeof(struct way));
    for (int position = 0; position < (int)history->points->len; position++) {
        const struct point *point = history_point(history, position);
        if (!is_choice(history, point, fears_cancels))
            continue;
        g_array_append_val(choices, position);
        g_array_append_vals(ways, &(struct way){opening_of(history, point), position}, 1);
    }
    if ((graph->count + (int64_t)alternatives->len) * (choices->len / BITS) > WORK_LIMIT)
        return false;

    g_autofree vertex *waits_need = find_unbuffered_needs(history);
    int *level = levels->buffered = g_new0(int, graph->count + 1);
    for (guint i = 0; i < ways->len; i++) {
        struct way way = g_array_index(ways, struct way, i);
        vertex decided = history_point(history, way.position)->decided;
        level[way.at] = MAX(level[way.at], way.position + 1);
        level[decided] = MAX(level[decided], way.position + 1);
    }
    g_autofree vertex *needs = g_new(vertex, graph->count + 1);
    for (vertex at = 0; at < graph->count; at++) {
        const vertex *causes = graph->vertices[at].causes;
        level[at] = MAX(level[at], MAX(level_of(level, causes[0]), level_of(level, causes[1])));
        needs[at] = ALWAYS;
    }
    for (guint wait = 0; wait < history->event_log->waits->len; wait++)
        if (history->waits[wait].resumed != NEVER)
            needs[history->waits[wait].resumed] = waits_need[wait];
    find_unbuffered(levels, graph, needs);

    for (guint i = 0; i < alternatives->len; i++) {
        const struct alternative *each = &g_array_index(alternatives, struct alternative, i);
        g_array_append_vals(ways, &(struct way){each->possible, each->position}, 1);
    }
    find_closed(levels, history, choices, ways);
    return true;
}

void levels_clear(struct levels *levels)
{
    g_free(levels->buffered);
    g_free(levels->unbuffered);
    g_free(levels->is_closed);
}
