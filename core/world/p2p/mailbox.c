#include "core/world/p2p/mailbox.h"

#include <mpi.h>
#include <utlist.h>

/* A message's links. A receive uses only the first, in the queue of its own pattern. */
enum { LINK_EXACT, LINK_ANY_TAG, LINK_ALL };

/* Empty queues are kept for reuse until there are about this many more than at the last sweep. */
enum { SPARE_QUEUES = 64 };

struct queue {
    int source, tag;
    struct operation *messages, *receives;
    bool blocked;
    struct queue *any_source; /* of the same tag, once the mailbox has seen MPI_ANY_SOURCE */
    struct timer offer;       /* its oldest message, in any_source->offers */
    struct timers offers;     /* of a queue for MPI_ANY_SOURCE: by time of arrival */
};

struct mailbox {
    GHashTable *queues;
    guint sweep_at;
    struct operation *messages;
    bool any_tag, any_source;
    GPtrArray *blocked;
    GHashTable *probed; /* by ticket */
    uint32_t last_ticket;
};

static guint hash_queue(const void *pointer)
{
    const struct queue *queue = pointer;
    return (guint)queue->source * 0x9e3779b1U + (guint)queue->tag;
}

static gboolean same_pattern(const void *a, const void *b)
{
    const struct queue *first = a, *second = b;
    return first->source == second->source && first->tag == second->tag;
}

static void free_queue(void *queue)
{
    timers_clear(&((struct queue *)queue)->offers);
    g_free(queue);
}

struct mailbox *mailbox_new(void)
{
    struct mailbox *mailbox = g_new0(struct mailbox, 1);
    mailbox->queues = g_hash_table_new_full(hash_queue, same_pattern, free_queue, NULL);
    mailbox->sweep_at = SPARE_QUEUES;
    return mailbox;
}

void mailbox_free(struct mailbox *mailbox)
{
    if (!mailbox)
        return;
    g_hash_table_unref(mailbox->queues);
    g_clear_pointer(&mailbox->blocked, g_ptr_array_unref);
    g_clear_pointer(&mailbox->probed, g_hash_table_unref);
    g_free(mailbox);
}

static struct queue *find_queue(const struct mailbox *mailbox, int source, int tag)
{
    struct queue pattern;
    pattern.source = source;
    pattern.tag = tag;
    return g_hash_table_lookup(mailbox->queues, &pattern);
}

static struct queue *need_queue(struct mailbox *mailbox, int source, int tag)
{
    struct queue *queue = find_queue(mailbox, source, tag);
    if (!queue) {
        queue = g_new0(struct queue, 1);
        queue->source = source;
        queue->tag = tag;
        g_hash_table_add(mailbox->queues, queue);
    }
    return queue;
}

static gboolean is_unused(void *key, void *value, void *data)
{
    const struct queue *queue = key;
    return !queue->messages && !queue->receives && !queue->blocked && queue->offers.count == 0;
}

static void sweep(struct mailbox *mailbox)
{
    if (g_hash_table_size(mailbox->queues) < mailbox->sweep_at)
        return;
    g_hash_table_foreach_remove(mailbox->queues, is_unused, NULL);
    mailbox->sweep_at = 2 * g_hash_table_size(mailbox->queues) + SPARE_QUEUES;
}

/* Keeps the queue's place among the offers to wildcard receives in step with its oldest message. */
static void update_offer(struct mailbox *mailbox, struct queue *queue)
{
    const struct operation *oldest = queue->messages;
    if (!mailbox->any_source)
        return;
    if (!oldest) {
        timers_unset(&queue->any_source->offers, &queue->offer);
        return;
    }
    if (queue->offer.position == 0)
        queue->any_source = need_queue(mailbox, MPI_ANY_SOURCE, queue->tag);
    timers_set(&queue->any_source->offers, &queue->offer, oldest->arrival, oldest->serial);
}

static void enqueue_message(struct operation *send, int link, int tag)
{
    struct queue *queue = need_queue(send->mailbox, send->result.source, tag);
    send->queues[link] = queue;
    DL_APPEND2(queue->messages, send, links[link].prev, links[link].next);
    if (queue->messages == send)
        update_offer(send->mailbox, queue);
}

void mailbox_add_message(struct operation *send)
{
    struct mailbox *mailbox = send->mailbox;
    sweep(mailbox);
    DL_APPEND2(mailbox->messages, send, links[LINK_ALL].prev, links[LINK_ALL].next);
    enqueue_message(send, LINK_EXACT, send->tag);
    if (mailbox->any_tag)
        enqueue_message(send, LINK_ANY_TAG, MPI_ANY_TAG);
}

void mailbox_remove_message(struct operation *send)
{
    DL_DELETE2(send->mailbox->messages, send, links[LINK_ALL].prev, links[LINK_ALL].next);
    for (int link = 0; link < LINK_ALL && send->queues[link]; link++) {
        struct queue *queue = g_steal_pointer(&send->queues[link]);
        DL_DELETE2(queue->messages, send, links[link].prev, links[link].next);
        update_offer(send->mailbox, queue);
    }
}

void mailbox_update_arrival(struct operation *send)
{
    for (int link = 0; link < LINK_ALL && send->queues[link]; link++)
        update_offer(send->mailbox, send->queues[link]);
}

static void index_wildcards(struct mailbox *mailbox, const struct operation *receive)
{
    struct operation *send;
    if (receive->peer == MPI_ANY_SOURCE && !mailbox->any_source) {
        mailbox->any_source = true;
        for (send = mailbox->messages; send; send = send->links[LINK_ALL].next)
            mailbox_update_arrival(send);
    }
    if (receive->tag == MPI_ANY_TAG && !mailbox->any_tag) {
        mailbox->any_tag = true;
        for (send = mailbox->messages; send; send = send->links[LINK_ALL].next)
            enqueue_message(send, LINK_ANY_TAG, MPI_ANY_TAG);
    }
}

void mailbox_add_receive(struct operation *receive)
{
    sweep(receive->mailbox);
    index_wildcards(receive->mailbox, receive);
    struct queue *queue = need_queue(receive->mailbox, receive->peer, receive->tag);
    receive->queues[0] = queue;
    DL_APPEND2(queue->receives, receive, links[0].prev, links[0].next);
}

struct operation *mailbox_remove_receive(struct operation *receive)
{
    struct queue *queue = g_steal_pointer(&receive->queues[0]);
    bool was_oldest = queue->receives == receive;
    DL_DELETE2(queue->receives, receive, links[0].prev, links[0].next);
    return was_oldest ? queue->receives : NULL;
}

struct operation *mailbox_oldest_message(const struct operation *receive, int source)
{
    const struct queue *queue = source == receive->peer
                                    ? receive->queues[0]
                                    : find_queue(receive->mailbox, source, receive->tag);
    return queue ? queue->messages : NULL;
}

int mailbox_fitting_receives(const struct operation *send,
                             struct operation *receives[ENVELOPE_PATTERNS])
{
    int count = 0;
    for (int link = 0; link < LINK_ALL && send->queues[link]; link++) {
        const struct queue *named = send->queues[link];
        const struct queue *queues[] = {named,
                                        send->mailbox->any_source ? named->any_source : NULL};
        for (size_t i = 0; i < COUNT_OF(queues); i++) {
            struct operation *receive = queues[i] ? queues[i]->receives : NULL;
            if (!receive)
                continue;
            int at = count++;
            for (; at > 0 && receives[at - 1]->serial > receive->serial; at--)
                receives[at] = receives[at - 1];
            receives[at] = receive;
        }
    }
    return count;
}

struct operation *mailbox_oldest_receive(const struct operation *send)
{
    struct operation *oldest = NULL;
    for (int i = 0; i < ENVELOPE_PATTERNS; i++) {
        struct source_tag pattern =
            envelope_pattern((struct source_tag){send->result.source, send->tag}, i);
        const struct queue *queue = find_queue(send->mailbox, pattern.source, pattern.tag);
        if (queue && queue->receives && (!oldest || queue->receives->serial < oldest->serial))
            oldest = queue->receives;
    }
    return oldest;
}

struct operation *mailbox_offer(const struct operation *receive, size_t index)
{
    const struct timers *offers = &receive->queues[0]->offers;
    if (index >= offers->count)
        return NULL;
    return CONTAINER_OF(offers->heap[index + 1], struct queue, offer)->messages;
}

struct operation *mailbox_next_message(const struct mailbox *mailbox, const struct operation *send)
{
    return send ? send->links[LINK_ALL].next : mailbox->messages;
}

uint32_t mailbox_keep_probed(struct operation *send)
{
    struct mailbox *mailbox = send->mailbox;
    if (!mailbox->probed)
        mailbox->probed = g_hash_table_new(NULL, NULL);
    mailbox->last_ticket = mailbox->last_ticket % UINT32_MAX + 1;
    g_hash_table_insert(mailbox->probed, GUINT_TO_POINTER(mailbox->last_ticket), send);
    return mailbox->last_ticket;
}

struct operation *mailbox_take_probed(struct mailbox *mailbox, uint32_t ticket)
{
    void *send = NULL;
    if (mailbox->probed)
        g_hash_table_steal_extended(mailbox->probed, GUINT_TO_POINTER(ticket), NULL, &send);
    return send;
}

void mailbox_mark_blocked(struct operation *receive)
{
    struct queue *queue = receive->queues[0];
    struct mailbox *mailbox = receive->mailbox;
    if (queue->blocked || queue->receives != receive)
        return;
    if (!mailbox->blocked)
        mailbox->blocked = g_ptr_array_new();
    queue->blocked = true;
    g_ptr_array_add(mailbox->blocked, queue);
}

void mailbox_take_blocked(struct mailbox *mailbox, GQueue *receives)
{
    if (!mailbox->blocked)
        return;
    for (guint i = 0; i < mailbox->blocked->len; i++) {
        struct queue *queue = g_ptr_array_index(mailbox->blocked, i);
        queue->blocked = false;
        if (queue->receives)
            g_queue_push_tail(receives, queue->receives);
    }
    g_ptr_array_set_size(mailbox->blocked, 0);
}
