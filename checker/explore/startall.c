#include "checker/explore/startall.h"

#include "checker/explore/finder.h"

#include <mpi.h>
#include <string.h>

int startall_size(const struct record *record, int choice)
{
    /* The call's choices come in a row, one for each request but the last. */
    guint end = (guint)choice + 1;
    while (end < record->choices->len && RECORD_AT(record, choice, end)->kind == CHOICE_START &&
           RECORD_AT(record, choice, end)->part > 0)
        end++;
    return (int)end - choice + 1;
}

static bool has_any_tag_receive(const struct history *history, const struct record_operation *send)
{
    for (guint i = 0; history->queues.has_any_tag && i < history->record->operations->len; i++) {
        const struct record_operation *receive = RECORD_AT(history->record, operation, i);
        if (receive->tag == MPI_ANY_TAG && receive->context == send->context &&
            receive->member == send->peer_member &&
            (receive->peer_member == RECORD_NONE || receive->peer_member == send->member))
            return true;
    }
    return false;
}

static bool compete(const struct history *history, const struct record_operation *a,
                    const struct record_operation *b)
{
    if (a->kind != b->kind || a->context != b->context)
        return false;
    if (a->kind == OPERATION_SEND)
        return a->peer_member == b->peer_member &&
               (a->tag == b->tag || has_any_tag_receive(history, a));
    return a->kind == OPERATION_RECEIVE &&
           (a->peer_member == b->peer_member || a->peer_member == RECORD_NONE ||
            b->peer_member == RECORD_NONE) &&
           (a->tag == b->tag || a->tag == MPI_ANY_TAG || b->tag == MPI_ANY_TAG);
}

/* The operations that the call began; a request for MPI_PROC_NULL begins none. */
static GPtrArray *list_started(const struct record *record, const struct record_choice *choice,
                               int count)
{
    GPtrArray *started = g_ptr_array_new();
    for (guint i = (guint)choice->next_operation;
         i < record->operations->len && (int)started->len < count; i++) {
        struct record_operation *operation = RECORD_AT(record, operation, i);
        if (operation->thread != choice->thread)
            continue;
        if (operation->site != choice->site || operation->count != choice->count + 1 + started->len)
            break;
        g_ptr_array_add(started, operation);
    }
    return started;
}

static void merge_groups(struct startall *startall, int a, int b)
{
    int kept = MIN(startall->group[a], startall->group[b]);
    int lost = MAX(startall->group[a], startall->group[b]);
    for (int i = lost; kept != lost && i < startall->count; i++)
        if (startall->group[i] == lost)
            startall->group[i] = kept;
}

struct startall startall_study(const struct history *history, int choice)
{
    int count = startall_size(history->record, choice);
    struct startall startall = {count, g_new(int, count), 1};
    for (int i = 0; i < count; i++)
        startall.group[i] = i;

    g_autoptr(GPtrArray) started =
        list_started(history->record, RECORD_AT(history->record, choice, choice), count);
    /* Each operation may stand for a later request, by as many as began none. */
    int slack = count - (int)started->len;
    for (int a = 0; a < (int)started->len; a++) {
        for (int b = a + 1; b < (int)started->len; b++) {
            if (startall.group[a] == startall.group[b] && slack == 0)
                continue;
            if (!compete(history, started->pdata[a], started->pdata[b]))
                continue;
            for (int shift = 0; shift <= slack; shift++) {
                merge_groups(&startall, a, a + shift);
                merge_groups(&startall, a, b + shift);
            }
        }
    }

    g_autofree int *sizes = g_new0(int, count);
    for (int i = 0; i < count && startall.orders <= STARTALL_ORDER_LIMIT; i++)
        startall.orders *= (uint64_t)++sizes[startall.group[i]];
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
