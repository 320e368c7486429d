#include "core/world/p2p/matching.h"

#include "core/world/engine/communicator.h"
#include "core/world/engine/naming.h"
#include "core/world/p2p/backlog.h"
#include "core/world/p2p/mailbox.h"

#include <mpi.h>

static bool is_next_for(const struct operation *send, const struct operation *receive)
{
    struct operation *receives[ENVELOPE_PATTERNS];
    if (send->withheld && receive->mode != RECEIVE_PROBE)
        return false;
    return mailbox_fitting_receives(send, receives) > 0 && receives[0] == receive;
}

/* `send`, unless an older receive has the first claim on it. */
static struct operation *if_free(struct operation *send, struct operation *receive)
{
    if (!send || is_next_for(send, receive))
        return send;
    mailbox_mark_blocked(receive);
    return NULL;
}

static bool arrives_before(const struct operation *a, const struct operation *b)
{
    return a->arrival != b->arrival ? a->arrival < b->arrival : a->serial < b->serial;
}

/* Of the messages that the receive may take, the one that arrives first. */
static struct operation *first_offer(struct operation *receive)
{
    if (receive->peer != MPI_ANY_SOURCE)
        return if_free(mailbox_oldest_message(receive, receive->peer), receive);
    struct operation *first = if_free(mailbox_offer(receive, 0), receive);
    if (first)
        return first;
    struct operation *send;
    for (size_t i = 1; (send = mailbox_offer(receive, i)); i++)
        if (if_free(send, receive) && (!first || arrives_before(send, first)))
            first = send;
    return first;
}

static void answer_sender(struct world *world, struct operation *send,
                          const struct process *receiver, vtime at)
{
    operation_complete(world, send,
                       at + world_route(world, receiver, send->thread->process).latency);
}

/* Both are matched, and the message's arrival is known. */
static void deliver(struct world *world, struct operation *send, struct operation *receive)
{
    vtime at = larger(send->arrival, receive->started_at);
    receive->result = send->result;
    if (receive->mode == RECEIVE_PROBE) {
        receive->result.payload.bytes = receive->result.sequence = 0;
    } else {
        send->result.payload.bytes = 0;
        backlog_remove(world, send);
    }
    bool is_kept = matching_awaits_mrecv(world, send, receive);
    if (is_kept)
        receive->result.ticket = mailbox_keep_probed(send);
    bool answers_sender =
        !send->done && receive->mode != RECEIVE_PROBE && (!is_kept || send->cancel_seen);
    struct process *receiver = receive->thread->process;
    at = larger(at, world->now);
    operation_complete(world, receive, at);
    if (answers_sender)
        answer_sender(world, send, receiver, at);
    if (receive->mode != RECEIVE_PROBE && !is_kept)
        operation_drop(world, send);
    operation_drop(world, receive);
}

/* Takes the receive out, and adds those that may now go ahead to `work`. */
static void remove_receive(struct world *world, struct operation *receive, GQueue *work)
{
    world_unschedule(world, &receive->timer);
    struct operation *next = mailbox_remove_receive(receive);
    if (next)
        g_queue_push_tail(work, next);
    mailbox_take_blocked(receive->mailbox, work);
}

static void match(struct world *world, struct operation *send, struct operation *receive,
                  GQueue *work)
{
    remove_receive(world, receive, work);
    receive->matched = true;
    if (receive->poll)
        naming_succeed(receive->thread, receive->site, OPERATION_RECEIVE);
    if (receive->mode != RECEIVE_PROBE) {
        mailbox_remove_message(send);
        send->matched = true;
    }
    WORLD_NOTIFY(world, matched, send, receive);
    if (send->arrival == VTIME_NEVER)
        send->receiver = receive;
    else
        deliver(world, send, receive);
}

/* Matches the receive if its partner is fixed, or sets the timer of its choice. */
static void consider(struct world *world, struct operation *receive, GQueue *work)
{
    bool fixed = receive->pinned != MPI_ANY_SOURCE;
    if (receive->withheld || (receive->poll && !fixed))
        return;
    if (fixed || receive->peer != MPI_ANY_SOURCE) {
        int source = fixed ? receive->pinned : receive->peer;
        struct operation *send = if_free(mailbox_oldest_message(receive, source), receive);
        if (send && (receive->mode != RECEIVE_PROBE || send->arrival != VTIME_NEVER))
            match(world, send, receive, work);
        return;
    }
    const struct operation *send = first_offer(receive);
    if (!send || send->arrival == VTIME_NEVER)
        return;
    vtime at = larger(send->arrival, receive->started_at);
    if (receive->timer.position == 0 || at < receive->timer.at)
        world_schedule(world, &receive->timer, at);
}

/* A receive on the list may have been matched since it was put there, and even retired; retired
 * operations stay readable, and none is reused before the next entry. */
static void consider_all(struct world *world, GQueue *work)
{
    struct operation *receive;
    while ((receive = g_queue_pop_head(work)))
        if (receive->queues[0])
            consider(world, receive, work);
}

static int choose_source(struct world *world, struct operation *receive, int by_default)
{
    g_array_set_size(world->options, 0);
    struct operation *send;
    if (receive->peer != MPI_ANY_SOURCE && by_default != CHOICE_NONE)
        g_array_append_val(world->options, by_default);
    for (size_t i = 0;
         world_lists_options(world, CHOICE_MATCH) && (send = mailbox_offer(receive, i)); i++)
        if (send->arrival != VTIME_NEVER && is_next_for(send, receive))
            g_array_append_val(world->options, send->result.source);

    struct choice choice = operation_choice(receive, CHOICE_MATCH);
    choice.answer = by_default;
    return world_choose_listed(world, &choice, receive->poll);
}

const struct operation *choice_offer(const struct choice *choice, int source)
{
    return mailbox_oldest_message(choice->operation, source);
}

static bool may_come_from(const struct operation *receive, int source)
{
    if (receive->peer != MPI_ANY_SOURCE)
        return source == receive->peer;
    return communicator_peer(receive->communicator, receive->member, source) >= 0;
}

static void decide(struct world *world, struct timer *timer)
{
    struct operation *receive = CONTAINER_OF(timer, struct operation, timer);
    const struct operation *send = first_offer(receive);
    bool arrived = send && send->arrival <= world->now;
    GQueue work = G_QUEUE_INIT;
    if (!arrived && !receive->poll) {
        consider(world, receive, &work);
        return;
    }

    int source = choose_source(world, receive, arrived ? send->result.source : CHOICE_NONE);
    if (source == CHOICE_LATER) {
        world_postpone(world, timer);
    } else if (source == CHOICE_NONE && receive->poll) {
        remove_receive(world, receive, &work);
        receive->result.flags = COMPLETION_NOTHING;
        operation_complete(world, receive, world->now);
        operation_drop(world, receive);
    } else if (may_come_from(receive, source)) {
        world_unschedule(world, timer);
        receive->pinned = source;
        consider(world, receive, &work);
    } else {
        world_stop(world, WORLD_UNSATISFIED, NULL);
    }
    consider_all(world, &work);
}

static void offer(struct world *world, struct operation *send)
{
    struct operation *receives[ENVELOPE_PATTERNS];
    int count = mailbox_fitting_receives(send, receives);
    GQueue work = G_QUEUE_INIT;
    for (int i = 0; i < count; i++)
        if (receives[i]->queues[0])
            consider(world, receives[i], &work);
    consider_all(world, &work);
}

void matching_add_message(struct world *world, struct operation *send)
{
    operation_hold(send);
    mailbox_add_message(send);
    offer(world, send);
}

void matching_add_receive(struct world *world, struct operation *receive)
{
    operation_hold(receive);
    mailbox_add_receive(receive);
    receive->timer.fire = decide;
    if (receive->poll)
        world_schedule(world, &receive->timer, receive->started_at);

    /* Behind a receive of the same pattern, it gets its turn when that one is gone. */
    if (receive->links[0].prev != receive)
        return;
    GQueue work = G_QUEUE_INIT;
    consider(world, receive, &work);
    consider_all(world, &work);
}

bool matching_commit_mrecv(struct world *world, struct thread *thread, struct entry *entry)
{
    int member = entry->mrecv.member;
    const struct communicator *communicator =
        communicator_find(world, entry->mrecv.context, member, thread->process);
    struct mailbox *mailbox =
        communicator && communicator->mailboxes ? communicator->mailboxes[member] : NULL;
    struct operation *send = mailbox ? mailbox_take_probed(mailbox, entry->mrecv.ticket) : NULL;
    if (!send || entry->slot != 0)
        return false;
    signal_once(world, thread, send,
                send->mode == SEND_SYNCHRONOUS ? EDGE_REQUIRED : EDGE_UNBUFFERED);
    if (!send->done)
        answer_sender(world, send, thread->process, thread->clock);
    operation_drop(world, send);
    return true;
}

void matching_notice_arrival(struct world *world, struct operation *send)
{
    if (send->receiver) {
        deliver(world, send, g_steal_pointer(&send->receiver));
    } else if (send->queues[0]) {
        mailbox_update_arrival(send);
        offer(world, send);
    }
}

void matching_withdraw(struct world *world, struct operation *operation)
{
    GQueue work = G_QUEUE_INIT;
    if (operation->class->kind == OPERATION_RECEIVE) {
        remove_receive(world, operation, &work);
    } else {
        /* The message behind it may suit a receive that this one kept waiting. */
        struct operation *receives[ENVELOPE_PATTERNS];
        int count = mailbox_fitting_receives(operation, receives);
        for (int i = 0; i < count; i++)
            g_queue_push_tail(&work, receives[i]);
        mailbox_take_blocked(operation->mailbox, &work);
        mailbox_remove_message(operation);
        backlog_remove(world, operation);
    }
    consider_all(world, &work);
    operation_drop(world, operation);
}
