#include "checker/order/queues.h"

#include "core/common/hash.h"

#include <mpi.h>

static int compare_queues(const struct queued *a, const struct queued *b)
{
    if (a->context != b->context)
        return a->context < b->context ? -1 : 1;
    if (a->mailbox != b->mailbox)
        return a->mailbox - b->mailbox;
    if (a->sends != b->sends)
        return a->sends - b->sends;
    if (a->tag != b->tag)
        return a->tag < b->tag ? -1 : 1;
    return a->source - b->source;
}

static int compare_entries(const void *left, const void *right)
{
    const struct queued *a = left;
    const struct queued *b = right;
    int order = compare_queues(a, b);
    return order != 0 ? order : a->operation - b->operation;
}

static bool takes_messages(const struct log_operation *operation)
{
    return operation->kind == OPERATION_RECEIVE && operation->mode != RECEIVE_PROBE &&
           (!operation->poll || operation->partner != LOG_NONE);
}

static void *pattern_of(uint64_t context, int mailbox, int source)
{
    return GSIZE_TO_POINTER(hash_mix(context, (uint64_t)mailbox << 32 | (uint32_t)source));
}

static void note_any_tag(struct queues *queues, const struct log_operation *receive)
{
    if (!queues->has_any_tag)
        queues->any_tag_patterns = g_hash_table_new(NULL, NULL);
    queues->has_any_tag = true;
    g_hash_table_add(queues->any_tag_patterns,
                     pattern_of(receive->context, receive->member, receive->peer_member));
}

bool queues_take_any_tag(const struct queues *queues, const struct log_operation *send)
{
    GHashTable *patterns = queues->any_tag_patterns;
    return patterns && (g_hash_table_contains(
                            patterns, pattern_of(send->context, send->peer_member, send->member)) ||
                        g_hash_table_contains(
                            patterns, pattern_of(send->context, send->peer_member, LOG_NONE)));
}

void queues_init(struct queues *queues, const struct event_log *event_log)
{
    int count = (int)event_log->operations->len;
    *queues = (struct queues){0};
    for (int i = 0; i < count; i++)
        if (LOG_AT(event_log, operation, i)->tag == MPI_ANY_TAG)
            note_any_tag(queues, LOG_AT(event_log, operation, i));
    queues->entries = g_new(struct queued, (size_t)count * (1 + queues->has_any_tag) + 1);

    for (int i = 0; i < count; i++) {
        const struct log_operation *at = LOG_AT(event_log, operation, i);
        if (takes_messages(at))
            queues->entries[queues->count++] =
                (struct queued){at->context, at->member, false, at->tag, at->peer_member, i};
        for (int any = 0; at->kind == OPERATION_SEND && any <= queues->has_any_tag; any++)
            queues->entries[queues->count++] = (struct queued){
                at->context, at->peer_member, true, any ? MPI_ANY_TAG : at->tag, at->member, i};
    }
    qsort(queues->entries, (size_t)queues->count, sizeof *queues->entries, compare_entries);
    for (int i = queues->count; i-- > 0;) {
        struct queued *entry = &queues->entries[i];
        entry->end = queues_within(queues, i + 1, entry) ? entry[1].end : i + 1;
    }
}

void queues_clear(struct queues *queues)
{
    g_free(queues->entries);
    g_clear_pointer(&queues->any_tag_patterns, g_hash_table_unref);
}

int queues_seek(const struct queues *queues, const struct queued *key)
{
    int low = 0;
    for (int high = queues->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (compare_entries(&queues->entries[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool queues_within(const struct queues *queues, int position, const struct queued *key)
{
    return position >= 0 && position < queues->count &&
           compare_queues(&queues->entries[position], key) == 0;
}

struct queued queues_offers(const struct log_operation *receive, int source)
{
    return (struct queued){receive->context, receive->member, true, receive->tag, source};
}

int queues_first_left(struct queues *queues, const struct event_log *event_log, int head,
                      int receive)
{
    struct queued *first = &queues->entries[head];
    /* Receives mostly ask in order, so the search goes on where the last one ended. */
    if (receive < first->cursor_for)
        first->cursor = 0;
    first->cursor_for = receive;
    while (head + first->cursor < first->end) {
        int taker = LOG_AT(event_log, operation, first[first->cursor].operation)->partner;
        if (taker == LOG_NONE || taker >= receive)
            break;
        first->cursor++;
    }
    return head + first->cursor;
}
