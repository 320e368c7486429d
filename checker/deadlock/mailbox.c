#include "checker/deadlock/mailbox.h"

#include <utlist.h>

/* Keeps the search for first claims linear in the run. */
enum { SCANS_PER_MESSAGE = 64 };

void replay_mailbox_free(void *mailbox)
{
    g_clear_pointer(&((struct replay_mailbox *)mailbox)->tags, g_hash_table_unref);
    g_free(mailbox);
}

void replay_forget(struct replay *replay, const struct communicator *communicator)
{
    for (int member = 0; communicator->mailboxes && member < communicator->size; member++)
        g_hash_table_remove(replay->mailboxes, communicator->mailboxes[member]);
}

static void count_tag(const struct replay_operation *operation, int change)
{
    GHashTable *tags = operation->mailbox->tags;
    if (!tags || operation->kind != OPERATION_SEND)
        return;
    void *tag = GINT_TO_POINTER(operation->envelope.tag);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(tags, tag)) + change;
    if (count > 0)
        g_hash_table_insert(tags, tag, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(tags, tag);
}

bool replay_has_offer(const struct replay_operation *receive)
{
    struct replay_mailbox *mailbox = receive->mailbox;
    int tag = receive->envelope.tag;
    if (tag == MPI_ANY_TAG || !mailbox->sends)
        return mailbox->sends != NULL;
    if (!mailbox->tags) {
        mailbox->tags = g_hash_table_new(NULL, NULL);
        for (const struct replay_operation *send = mailbox->sends; send; send = send->next)
            count_tag(send, 1);
    }
    return g_hash_table_contains(mailbox->tags, GINT_TO_POINTER(tag));
}

static bool is_wildcard(const struct replay_operation *operation)
{
    return operation->kind == OPERATION_RECEIVE && operation->envelope.source == MPI_ANY_SOURCE;
}

static struct replay_operation **list_of(const struct replay_operation *operation)
{
    return operation->kind == OPERATION_SEND ? &operation->mailbox->sends
                                             : &operation->mailbox->receives;
}

/* Takes a message out of its mailbox, and adds the receives that waited for that to `retries`. */
static void close_message(struct replay *replay, struct replay_operation *operation,
                          struct replay_operation **retries)
{
    if (operation->posted) {
        DL_DELETE(*list_of(operation), operation);
        count_tag(operation, -1);
    }
    if (operation->posted && is_wildcard(operation)) {
        operation->mailbox->wildcards--;
        g_queue_unlink(&replay->wildcards, &operation->link);
    }
    LL_CONCAT2(operation->delayed, *retries, delayed_too);
    *retries = g_steal_pointer(&operation->delayed);
    operation->open = false;
    operation->partner = NULL;
    if (operation->missing == 0)
        replay_complete(replay, operation);
    replay_drop(replay, operation);
}

/* MPI's two ordering rules (3.5) can only bite behind a wildcard. */
static struct replay_operation *find_blocker(struct replay *replay,
                                             const struct replay_operation *receive)
{
    const struct replay_mailbox *mailbox = receive->mailbox;
    const struct replay_operation *send = receive->partner;
    struct replay_operation *older = (struct replay_operation *)receive;
    while (mailbox->wildcards > 0 && older != mailbox->receives && replay->scans_left >= 0) {
        replay->inexact |= --replay->scans_left < 0;
        older = older->prev;
        const struct replay_operation *taken = older->partner;
        if (envelope_fits(older->envelope, send->envelope) ||
            (taken && taken->thread == send->thread && taken->count < send->count &&
             envelope_fits(receive->envelope, taken->envelope)))
            return older;
    }
    return NULL;
}

/* Matches each receive of a list, or leaves it with whatever it has to wait for. */
static void try_matches(struct replay *replay, struct replay_operation *retries)
{
    while (retries) {
        struct replay_operation *receive = retries;
        retries = g_steal_pointer(&receive->delayed_too);
        struct replay_operation *send = receive->partner;
        receive->blocker = send->posted ? find_blocker(replay, receive) : NULL;
        struct replay_operation *obstacle = send->posted ? receive->blocker : send;
        if (obstacle && obstacle->open) {
            LL_PREPEND2(obstacle->delayed, receive, delayed_too);
            continue;
        }
        if (!receive->probe)
            close_message(replay, send, &retries);
        close_message(replay, receive, &retries);
        replay_drop(replay, send);
    }
}

void replay_pair(struct replay *replay, struct replay_operation *send,
                 struct replay_operation *receive)
{
    send->holds++;
    receive->partner = send;
    if (!receive->probe)
        send->partner = receive;
    if (receive->posted)
        try_matches(replay, receive);
}

void replay_withdraw(struct replay *replay, struct replay_operation *operation)
{
    struct replay_operation *retries = NULL;
    if (operation->open)
        close_message(replay, operation, &retries);
    try_matches(replay, retries);
}

void replay_post_message(struct replay *replay, struct replay_operation *operation)
{
    DL_APPEND(*list_of(operation), operation);
    count_tag(operation, 1);
    if (is_wildcard(operation)) {
        operation->mailbox->wildcards++;
        operation->link.data = operation;
        g_queue_push_tail_link(&replay->wildcards, &operation->link);
    }
    if (operation->kind == OPERATION_SEND)
        try_matches(replay, g_steal_pointer(&operation->delayed));
    else if (operation->partner)
        try_matches(replay, operation);
}

void replay_copy_message(struct replay *replay, struct replay_operation *operation,
                         const struct operation *real)
{
    const struct communicator *communicator = real->communicator;
    bool sends = operation->kind == OPERATION_SEND;
    int peer = communicator_peer(communicator, real->member, real->peer);
    operation->peer_process = peer < 0 ? -1 : communicator->processes[peer];
    operation->envelope.source = sends ? communicator_rank(communicator, real->member) : real->peer;
    operation->envelope.tag = real->tag;
    replay->scans_left += replay->scans_left >= 0 ? SCANS_PER_MESSAGE : 0;
    operation->bytes = real->bytes;
    operation->probe = !sends && real->mode == RECEIVE_PROBE;
    operation->complete = sends && real->internal;
    operation->mailbox = g_hash_table_lookup(replay->mailboxes, real->mailbox);
    if (!operation->mailbox) {
        operation->mailbox = g_new0(struct replay_mailbox, 1);
        g_hash_table_insert(replay->mailboxes, real->mailbox, operation->mailbox);
    }
}
