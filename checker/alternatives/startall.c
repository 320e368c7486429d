#include "checker/alternatives/startall.h"

#include "checker/alternatives/finder.h"
#include "core/common/hash.h"

#include <mpi.h>

int startall_size(const struct event_log *event_log, int choice)
{
    /* The call's choices come in a row, one for each request but the last. */
    guint end = (guint)choice + 1;
    while (end < event_log->choices->len && LOG_AT(event_log, choice, end)->kind == CHOICE_START &&
           LOG_AT(event_log, choice, end)->part > 0)
        end++;
    return (int)end - choice + 1;
}

/* The operations that the call began; a request for MPI_PROC_NULL begins none. */
static GPtrArray *list_started(const struct event_log *event_log, const struct log_choice *choice,
                               int count)
{
    GPtrArray *started = g_ptr_array_new();
    for (guint i = (guint)choice->next_operation;
         i < event_log->operations->len && (int)started->len < count; i++) {
        struct log_operation *operation = LOG_AT(event_log, operation, i);
        if (operation->thread != choice->thread)
            continue;
        if (operation->site != choice->site || operation->count != choice->count + 1 + started->len)
            break;
        g_ptr_array_add(started, operation);
    }
    return started;
}

/* Requests that compete are joined as trees, each with its first request at the root. */
struct grouping {
    const struct history *history;
    int *parent;
    int slack;          /* each operation may stand for a later request, by as many as began none */
    GHashTable *firsts; /* by envelope: the first operation that has it, from 1 */
};

static int root_of(int *parent, int request)
{
    for (; parent[request] != request; request = parent[request])
        parent[request] = parent[parent[request]];
    return request;
}

static void join(int *parent, int a, int b)
{
    a = root_of(parent, a);
    b = root_of(parent, b);
    parent[MAX(a, b)] = MIN(a, b);
}

static void *envelope_of(const struct log_operation *operation, int peer, int tag)
{
    uint64_t where = hash_mix(operation->context, operation->kind);
    return GSIZE_TO_POINTER(hash_mix(where, (uint64_t)peer << 32 | (uint32_t)tag));
}

static void list_under(struct grouping *grouping, int index, void *envelope)
{
    if (!g_hash_table_contains(grouping->firsts, envelope))
        g_hash_table_insert(grouping->firsts, envelope, GINT_TO_POINTER(index + 1));
}

static void compete_with(struct grouping *grouping, int index, void *envelope)
{
    int rival = GPOINTER_TO_INT(g_hash_table_lookup(grouping->firsts, envelope)) - 1;
    for (int shift = 0; rival >= 0 && rival != index && shift <= grouping->slack; shift++) {
        join(grouping->parent, index, index + shift);
        join(grouping->parent, index, rival + shift);
    }
}

/* In an envelope: whatever peer or tag. Receives with the other one as a wildcard go there too. */
enum { SOME = INT_MIN };

/* Sends compete if they have one tag, or if some receive of theirs takes any. */
static void *send_envelope(const struct history *history, const struct log_operation *send)
{
    return envelope_of(send, send->peer_member,
                       queues_take_any_tag(&history->queues, send) ? MPI_ANY_TAG : send->tag);
}

static void list_operation(struct grouping *grouping, int index, const struct log_operation *at)
{
    if (at->kind == OPERATION_SEND)
        list_under(grouping, index, send_envelope(grouping->history, at));
    if (at->kind != OPERATION_RECEIVE)
        return;
    list_under(grouping, index, envelope_of(at, at->peer_member, at->tag));
    if (at->peer_member == LOG_NONE)
        list_under(grouping, index, envelope_of(at, LOG_NONE, SOME));
    if (at->tag == MPI_ANY_TAG)
        list_under(grouping, index, envelope_of(at, SOME, MPI_ANY_TAG));
}

/* Receives compete if one message could fit both. */
static void find_rivals(struct grouping *grouping, int index, const struct log_operation *at)
{
    if (at->kind == OPERATION_SEND)
        compete_with(grouping, index, send_envelope(grouping->history, at));
    if (at->kind != OPERATION_RECEIVE)
        return;
    for (int wild = 0; wild < 4; wild++)
        compete_with(grouping, index,
                     envelope_of(at, wild & 1 ? LOG_NONE : at->peer_member,
                                 wild & 2 ? MPI_ANY_TAG : at->tag));
    if (at->peer_member == LOG_NONE)
        compete_with(grouping, index, envelope_of(at, SOME, MPI_ANY_TAG));
    if (at->tag == MPI_ANY_TAG)
        compete_with(grouping, index, envelope_of(at, LOG_NONE, SOME));
}

struct startall startall_study(const struct history *history, int choice)
{
    int count = startall_size(history->event_log, choice);
    struct startall startall = {count, g_new(int, count), 1};
    for (int i = 0; i < count; i++)
        startall.group[i] = i;

    g_autoptr(GPtrArray) started =
        list_started(history->event_log, LOG_AT(history->event_log, choice, choice), count);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    struct grouping grouping = {history, startall.group, count - (int)started->len, firsts};
    for (int i = 0; i < (int)started->len; i++)
        list_operation(&grouping, i, started->pdata[i]);
    for (int i = 0; i < (int)started->len; i++)
        find_rivals(&grouping, i, started->pdata[i]);

    g_autofree int *sizes = g_new0(int, count);
    for (int i = 0; i < count; i++) {
        startall.group[i] = root_of(startall.group, i);
        if (startall.orders <= STARTALL_ORDER_LIMIT)
            startall.orders *= (uint64_t)++sizes[startall.group[i]];
    }
    return startall;
}

void startall_clear(struct startall *startall)
{
    g_free(startall->group);
}

/* Each request takes a digit of the number, and by it changes places with one of its group. */
int *startall_order(const struct startall *startall, uint64_t number)
{
    int *order = g_new(int, startall->count);
    g_autofree int *peers = g_new(int, startall->count);
    for (int i = 0; i < startall->count; i++) {
        order[i] = i;
        uint64_t count = 0;
        for (int k = i; number > 0 && k >= startall->group[i]; k--)
            if (startall->group[k] == startall->group[i])
                peers[count++] = k;
        if (count < 2)
            continue;
        int other = peers[number % count];
        number /= count;
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

/* Whether two tags compete can depend on a later receive, which only a descendant may show. */
void finder_try_orders(struct finder *finder, int position)
{
    struct point *point = history_point(finder->history, position);
    struct startall startall = startall_study(finder->history, point->subject);
    if (startall.orders > STARTALL_ORDER_LIMIT)
        finder->omissions |= OMITTED_TOO_MANY;
    for (uint64_t number = 1; startall.orders > point->orders_tried &&
                              number < MIN(startall.orders, STARTALL_ORDER_LIMIT);
         number++)
        finder_offer(finder, (struct alternative){.kind = TRY_ORDER,
                                                  .position = position,
                                                  .subject = point->subject,
                                                  .value = number,
                                                  .possible = ALWAYS,
                                                  .rival = NEVER});
    point->orders_tried = MAX(point->orders_tried, startall.orders);
    startall_clear(&startall);
}
