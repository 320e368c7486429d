#include "core/world/p2p/message.h"

#include "core/world/engine/communicator.h"
#include "core/world/order/causality.h"
#include "core/world/p2p/backlog.h"
#include "core/world/p2p/cancellations.h"
#include "core/world/p2p/mailbox.h"
#include "core/world/p2p/matching.h"

#include <mpi.h>

static bool awaited_peer(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct communicator *communicator = operation->communicator;
    bool any = operation->peer == MPI_ANY_SOURCE;
    int member;
    for (int rank = any ? 0 : operation->peer;
         (member = communicator_peer(communicator, operation->member, rank)) >= 0; rank++) {
        if (!any || member != operation->member)
            g_array_append_val(ids, communicator->processes[member]);
        if (!any)
            break;
    }
    return any;
}

static const struct operation_class send_class = {OPERATION_SEND, awaited_peer};
static const struct operation_class receive_class = {OPERATION_RECEIVE, awaited_peer};

static struct mailbox *mailbox_of(struct communicator *communicator, int member)
{
    if (!communicator->mailboxes)
        communicator->mailboxes = g_new0(struct mailbox *, communicator->size);
    if (!communicator->mailboxes[member])
        communicator->mailboxes[member] = mailbox_new();
    return communicator->mailboxes[member];
}

static struct operation *new_message(struct world *world, struct thread *thread,
                                     const struct entry *entry, const struct operation_class *class)
{
    int member = entry->message.member;
    struct communicator *communicator =
        communicator_find(world, entry->message.context, member, thread->process);
    if (!communicator)
        return NULL;
    bool sends = class == &send_class;
    int peer = communicator_peer(communicator, member, entry->message.peer);
    if (peer < 0 && (sends || entry->message.peer != MPI_ANY_SOURCE))
        return NULL;
    if (sends && entry->message.tag == MPI_ANY_TAG)
        return NULL;
    struct operation *operation = operation_new(world, thread, entry, class);
    if (!operation)
        return NULL;

    operation_set_member(operation, communicator, member);
    operation->peer = entry->message.peer;
    operation->tag = entry->message.tag;
    operation->mode = entry->message.mode;
    operation->mailbox = mailbox_of(communicator, sends ? peer : member);
    return operation;
}

struct process *message_destination(const struct world *world, const struct operation *send)
{
    int member = communicator_peer(send->communicator, send->member, send->peer);
    return world_process(world, send->communicator->processes[member]);
}

/* It keeps its place in the mailbox, so nothing overtakes it before the cancel. */
static void choose_withholding(struct world *world, struct operation *operation)
{
    operation->withheld = !operation->blocking && (world->chosen_kinds >> CHOICE_WITHHOLD & 1) &&
                          world_decide(world, CHOICE_WITHHOLD, operation, false);
}

static void arrives(struct world *world, struct operation *send, vtime at)
{
    send->arrival = at + send->delay;
    world_progress(world, send->arrival);
    matching_notice_arrival(world, send);
    operation_drop(world, send);
}

/* Sets the arrival time, unless the network takes the message over. A process's messages leave
 * one after another, each at the bandwidth of its route. */
static void depart(struct world *world, struct operation *send, vtime at)
{
    struct network *network = world->setup.network;
    struct process *sender = send->thread->process, *receiver = message_destination(world, send);
    if (network->carry) {
        operation_hold(send);
        network->carry(network, world,
                       &(struct network_transfer){sender, receiver, send->bytes,
                                                  larger(world->now, at), send, arrives});
        return;
    }
    struct route route = world_route(world, sender, receiver);
    vtime transfer = (vtime)((double)send->bytes * route.ns_per_byte + 0.5);
    sender->link_free = larger(sender->link_free, at) + larger(transfer, 1);
    send->arrival = sender->link_free + route.latency + send->delay;
    world_progress(world, send->arrival);
}

bool message_hears_outside_mpi(const struct world *world, const struct process *process)
{
    return process->keeps_state || process->exposures > 0 || world->has_windows;
}

/* The rough test, for a receive whose match will not settle it. */
static bool may_be_known_to(const struct world *world, const struct operation *receive,
                            const struct process *sender)
{
    return (receive->tick != 0 && !world->has_windows) || receive->thread->process == sender ||
           sender->keeps_state || sender->exposures > 0 || receive->serial <= sender->heard;
}

static void report_early(const struct world *world, const struct operation *send,
                         const struct operation *receive)
{
    world_fault_with(world, RULE_READY_SEND_TOO_EARLY, operation_location(send), receive,
                     receive ? operation_location(receive) : (struct location){0},
                     .dest = DECIMAL(send->peer), .tag = DECIMAL(send->tag));
}

/* A ready send needs a receive that the sender knows to have started (3.4). */
static void check_ready(struct world *world, struct operation *send)
{
    const struct operation *receive = mailbox_oldest_receive(send);
    send->is_early = !receive || !may_be_known_to(world, receive, send->thread->process);
    if (send->is_early)
        report_early(world, send, receive);
}

void message_note_unordered(const struct world *world, const struct operation *send,
                            const struct operation *receive)
{
    struct location location = operation_location(send);
    if (send->is_early)
        return;
    if (message_hears_outside_mpi(world, send->thread->process))
        finding_gap(world->setup.findings, &location,
                    "whether this ready send always follows its receive was not settled: only "
                    "memory or a file could order them");
    else
        report_early(world, send, receive);
}

static bool is_buffered(struct world *world, const struct operation *send)
{
    if (send->mode != SEND_STANDARD && send->mode != SEND_READY)
        return false;
    bool to_self = message_destination(world, send) == send->thread->process;
    bool by_default = settings_buffers(&world->setup.settings, send->bytes, to_self);
    if (send->internal || !(world->chosen_kinds >> CHOICE_BUFFER & 1))
        return by_default || send->internal;
    return world_decide(world, CHOICE_BUFFER, send, by_default);
}

bool message_commit_send(struct world *world, struct thread *thread, struct entry *entry)
{
    if (entry->message.mode > SEND_BUFFERED)
        return false;
    if (entry->message.mode == SEND_READY)
        causality_start(world);
    struct operation *send = new_message(world, thread, entry, &send_class);
    if (!send)
        return false;
    send->bytes = (int64_t)entry->payload.bytes;
    send->arrival = VTIME_NEVER;
    send->result =
        (struct completion){.source = communicator_rank(send->communicator, send->member),
                            .tag = send->tag,
                            .sender = {thread->process->id, entry->site},
                            .sequence = entry->message.sequence,
                            .bytes = send->bytes,
                            .signature = entry->message.signature,
                            .payload = entry->payload};
    entry->payload.bytes = 0;
    operation_announce(world, send);

    if (send->mode == SEND_READY)
        check_ready(world, send);
    send->buffered = is_buffered(world, send);
    if (send->buffered)
        operation_complete(world, send, send->started_at);
    choose_withholding(world, send);
    backlog_add(world, send);
    if (!send->held)
        depart(world, send, send->started_at);
    matching_add_message(world, send);
    return true;
}

bool message_commit_receive(struct world *world, struct thread *thread, struct entry *entry)
{
    if (entry->message.mode > RECEIVE_MATCHED_PROBE)
        return false;
    struct operation *receive = new_message(world, thread, entry, &receive_class);
    if (!receive)
        return false;
    receive->bytes = entry->message.capacity;
    receive->poll = entry->message.poll;
    if (receive->peer == MPI_ANY_SOURCE && world->setup.inspect_wildcard)
        world->setup.inspect_wildcard(world, receive);
    if (world->causality)
        receive->tick = causality_mark(world, thread->process).tick;
    operation_announce(world, receive);
    choose_withholding(world, receive);
    matching_add_receive(world, receive);
    return true;
}

static void cancel(struct world *world, struct thread *thread, struct operation *operation)
{
    operation->result.flags = COMPLETION_CANCELLED;
    WORLD_NOTIFY(world, cancelled, thread, operation);
    matching_withdraw(world, operation);
    operation->withheld = operation->held = false;
    operation->pinned = MPI_ANY_SOURCE;
    if (!operation->done)
        operation_complete(world, operation, thread->clock);
}

bool message_commit_cancel(struct world *world, struct thread *thread, struct entry *entry)
{
    struct operation *operation = operation_in_slot(thread->process, entry->slot);
    if (!operation || !operation->mailbox || entry->flags != 0)
        return false;
    if (operation->cancel_seen)
        return true;
    operation->cancel_seen = true;
    if (!operation->matched &&
        (operation->withheld || world_decide(world, CHOICE_CANCEL, operation, true))) {
        cancellations_add(world, operation, process_site(thread->process, entry->site));
        cancel(world, thread, operation);
        return true;
    }
    /* A cancel may lose only to a match, so even a buffered send now waits for one. */
    if (!operation->matched && !operation->waiter)
        operation->done = false;
    WORLD_NOTIFY(world, cancelled, thread, operation);
    return true;
}

void message_release(struct world *world, struct operation *send)
{
    if (!send->held)
        return;
    send->held = false;
    depart(world, send, larger(world->now, send->started_at));
    if (!world->setup.network->carry)
        matching_notice_arrival(world, send);
}

static void report_unreceived(struct world *world, const struct operation *send)
{
    const struct process *destination = message_destination(world, send);
    char contents[SIGNATURE_TEXT_BYTES];
    const struct cancellation *cancelled = cancellations_find(world, send);
    struct location related = cancelled
                                  ? labelled(process_location(destination, cancelled->cancelled_at),
                                             LABEL(RULE_MESSAGE_NEVER_RECEIVED, cancelled))
                                  : labelled(process_location(destination, destination->finalized),
                                             LABEL(RULE_MESSAGE_NEVER_RECEIVED, finalized));
    world_report_pair(
        world, RULE_ID_MESSAGE_NEVER_RECEIVED,
        RULE_ARGUMENTS(RULE_MESSAGE_NEVER_RECEIVED, .dest = DECIMAL(send->peer),
                       .tag = DECIMAL(send->tag),
                       .data = signature_describe(contents, send->result.signature, send->bytes)),
        operation_location(send), related);
}

void message_report_unreceived(struct world *world, const struct communicator *communicator)
{
    for (int member = 0; communicator->mailboxes && member < communicator->size; member++) {
        const struct mailbox *mailbox = communicator->mailboxes[member];
        const struct operation *send = NULL;
        while (mailbox && (send = mailbox_next_message(mailbox, send)))
            if (!send->internal)
                report_unreceived(world, send);
    }
}
