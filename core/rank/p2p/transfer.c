#include "core/rank/p2p/transfer.h"

#include "core/rank/buffers/coverage.h"
#include "core/rank/buffers/freed_send.h"
#include "core/rank/buffers/guard.h"
#include "core/rank/buffers/unset.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/datatype/packing.h"
#include "core/rank/request/status.h"
#include "core/rank/transport/direct/direct.h"
#include "core/rank/transport/direct/handoff.h"
#include "core/rank/transport/late_read.h"
#include "core/rank/transport/link.h"
#include "core/rank/transport/stream.h"
#include "impl.h"

#include <stdlib.h>

/* A sender lets the others have a turn after this much, so that they receive as it goes. */
enum { SENDS_PER_TURN = 256, BYTES_PER_SEND = 16384 };

struct transfer_side {
    struct buffer buffer; /* its type is NULL if the transfer has no such side */
    int peer, tag;
    struct guard *guard;
};

struct transfer {
    struct request request;
    struct transfer_side out, in;
    struct receive_room room;
    enum send_mode mode;
    bool replaces; /* both sides are one buffer */
    uint32_t receive_slot;
    struct completion *matched; /* for MPI_Mrecv: the message */
    bool accepted;              /* `matched` has been copied into the buffer */
};

static struct comm *comm_of(const struct transfer *transfer)
{
    return (struct comm *)transfer->request.owner;
}

static bool is_used(const struct transfer_side *side)
{
    return side->buffer.type && side->peer != MPI_PROC_NULL;
}

struct entry transfer_entry(enum entry_type type, struct envelope envelope)
{
    if (envelope.peer == MPI_ANY_SOURCE && envelope.comm->promises & PROMISE_NO_ANY_SOURCE)
        comm_report_broken(envelope.comm, PROMISE_NO_ANY_SOURCE, call_site());
    if (envelope.tag == MPI_ANY_TAG && envelope.comm->promises & PROMISE_NO_ANY_TAG)
        comm_report_broken(envelope.comm, PROMISE_NO_ANY_TAG, call_site());
    struct entry entry = link_entry(type);
    entry.message.context = envelope.comm->context;
    entry.message.member = envelope.comm->member;
    entry.message.peer = envelope.peer;
    entry.message.tag = envelope.tag;
    bool named = link_settings()->direct && !envelope.comm->remote && envelope.peer >= 0;
    entry.message.peer_process = named ? group_process(envelope.comm->group, envelope.peer) : -1;
    return entry;
}

static struct entry side_entry(const struct transfer *transfer, enum entry_type type)
{
    const struct transfer_side *side = type == ENTRY_SEND ? &transfer->out : &transfer->in;
    return transfer_entry(type, (struct envelope){comm_of(transfer), side->peer, side->tag});
}

/* For findings: `side` is one of the transfer's. */
static struct call_message message_of(const struct transfer *transfer,
                                      const struct transfer_side *side, bool is_started)
{
    const struct comm *comm = comm_of(transfer);
    if (!comm || !is_used(side))
        return (struct call_message){0};
    enum direction direction = side == &transfer->out ? DIRECTION_SENDS : DIRECTION_RECEIVES;
    return (struct call_message){{comm->context, comm->member, direction, is_started, side->peer,
                                  side->tag, buffer_bytes(side->buffer)},
                                 is_started ? transfer->request.started_at : 0,
                                 transfer->request.started_in};
}

/* What this process has sent since its last pause, less the answers of its latest peer. */
static struct {
    int64_t load;
    int peer;
} unanswered;

static int64_t load_of(int64_t bytes)
{
    return 1 + bytes / BYTES_PER_SEND;
}

static void share_turn(int64_t bytes, int peer)
{
    if (unanswered.load >= SENDS_PER_TURN) {
        unanswered.load = 0;
        link_ask(&(struct entry){.type = ENTRY_PAUSE});
    }
    unanswered.load += load_of(bytes);
    unanswered.peer = peer;
}

static void count_answer(const struct completion *message)
{
    if (message->source == unanswered.peer)
        unanswered.load = larger(unanswered.load - load_of(message->bytes), 0);
}

static void start_send(struct transfer *transfer)
{
    struct request *request = &transfer->request;
    const struct comm *comm = comm_of(transfer);
    struct buffer buffer = transfer->out.buffer;
    int64_t bytes = buffer_bytes(buffer);
    share_turn(bytes, transfer->out.peer);
    unset_check_message(buffer);

    bool to_self = !comm->remote && transfer->out.peer == comm->rank;
    request->settled = (transfer->mode == SEND_STANDARD || transfer->mode == SEND_READY) &&
                       !is_used(&transfer->in) && settings_buffers(link_settings(), bytes, to_self);
    struct entry entry = side_entry(transfer, ENTRY_SEND);
    entry.message.mode = transfer->mode;
    entry.message.irrevocable = request->blocking && request->settled;
    entry.message.signature = packing_signature(buffer);

    bool is_late = transfer->out.guard &&
                   late_read_applies(link_settings()->reads_unbuffered_late &&
                                     !settings_buffers(link_settings(), bytes, to_self));
    if (is_late)
        late_read_add(buffer, bytes, 0);
    bool whole = stream_begin(&entry.payload, buffer);
    bool handed_off = !whole && !is_late && direct_agree(&entry, buffer);
    request->blocking &= whole;
    request_submit(request, &entry);
    if (whole)
        return;
    if (!(handed_off && handoff_send(entry.message.peer_process)))
        stream_finish(&entry.payload, buffer);
    stream_end();
}

static void start_receive(struct transfer *transfer)
{
    struct entry entry = side_entry(transfer, ENTRY_RECEIVE);
    entry.message.capacity = buffer_bytes(transfer->in.buffer);
    request_submit_into(&transfer->request, &entry, transfer->room.buffer);
}

int transfer_check_message(struct buffer buffer, site_id site, const struct completion *message)
{
    int64_t room = buffer_bytes(buffer), bytes = smaller(message->bytes, room);
    struct signature expected = datatype_signature(buffer.type, bytes);
    enum signature_verdict verdict = bytes > 0 && message->bytes <= room
                                         ? signature_compare(message->signature, expected)
                                         : SIGNATURE_AGREES;
    if (message->bytes <= room && verdict == SIGNATURE_AGREES)
        return MPI_SUCCESS;

    char sent[SIGNATURE_TEXT_BYTES], received[SIGNATURE_TEXT_BYTES];
    signature_describe(sent, message->signature, message->bytes);
    signature_describe(received, datatype_signature(buffer.type, room), room);
    struct message_rules rule = message->bytes > room          ? RULE_MESSAGE_TRUNCATED
                                : verdict == SIGNATURE_DIFFERS ? RULE_MESSAGE_TYPE_MISMATCH
                                                               : RULE_MESSAGE_BYTES_AS_TYPED;
    int error = call_fault_at(rule, AT(.here = site, .send = site_elsewhere(message->sender)),
                              .sent = sent, .received = received, .bytes = DECIMAL(message->bytes),
                              .room = DECIMAL(room));
    /* A real library notices a mismatch only if it unpacks, and ends inside a basic type. */
    bool is_noticed =
        verdict == SIGNATURE_DIFFERS && !buffer.type->dense && datatype_is_cut(buffer.type, bytes);
    return is_noticed ? MPI_ERR_TYPE : error;
}

static bool return_guard(struct transfer_side *side)
{
    struct guard *guard = side->guard;
    side->guard = NULL;
    return guard_return(guard);
}

void transfer_describe(MPI_Status *status, const struct completion *message)
{
    status->MPI_SOURCE = message->source;
    status->MPI_TAG = message->tag;
    status_set_bytes(status, message->bytes);
}

static const char *receive_argument(const struct transfer *transfer)
{
    return transfer->out.buffer.type && !transfer->replaces ? "recvbuf" : "buf";
}

static void accept_message(struct transfer *transfer, const struct completion *message)
{
    int64_t bytes = smaller(message->bytes, buffer_bytes(transfer->in.buffer));
    const struct comm *comm = comm_of(transfer);
    if (comm && comm->promises & PROMISE_EXACT_LENGTH && bytes < buffer_bytes(transfer->in.buffer))
        comm_report_broken(comm, PROMISE_EXACT_LENGTH, transfer->request.started_at);
    struct call_message received = message_of(transfer, &transfer->in, true);
    received.subject.peer = message->source;
    received.subject.tag = message->tag;
    call_current()->message = &received;
    count_answer(message);
    transfer_describe(&transfer->request.status, message);
    status_set_bytes(&transfer->request.status, bytes);
    int error = transfer_check_message(transfer->in.buffer, transfer->request.started_at, message);
    if (error)
        transfer->request.error = error;
    if (transfer->in.guard)
        coverage_note_message(transfer->request.started_at, bytes,
                              buffer_bytes(transfer->room.buffer));
    bool in_place = message->flags & COMPLETION_IN_PLACE;
    bool alive = in_place || return_guard(&transfer->in);
    if (alive && !transfer->room.is_sure &&
        !guard_check_message(transfer->in.buffer, bytes, receive_argument(transfer),
                             transfer->request.started_at))
        alive = false;
    if (!in_place)
        stream_read(&message->payload, transfer->in.buffer, alive ? bytes : 0);
    if (alive)
        packing_note_received(transfer->in.buffer, message);
    call_current()->message = NULL;
}

static int check_buffers(struct transfer *transfer)
{
    const struct transfer_side *out = &transfer->out, *in = &transfer->in;
    bool both = out->buffer.type && in->buffer.type;
    bool replaces = transfer->replaces;
    int error = MPI_SUCCESS;
    struct call_message message = message_of(transfer, out, false);
    call_current()->message = &message;
    if (is_used(out) && !(replaces && is_used(in)))
        error = guard_check(out->buffer, ACCESS_READ, both && !replaces ? "sendbuf" : "buf");
    transfer->room = (struct receive_room){in->buffer, .is_sure = true};
    message = message_of(transfer, in, false);
    if (!error && is_used(in))
        error = replaces && is_used(out)
                    ? guard_check(in->buffer, ACCESS_WRITE, "buf")
                    : guard_check_receive(in->buffer, receive_argument(transfer), &transfer->room);
    call_current()->message = NULL;
    if (!error && is_used(out) && is_used(in) && !replaces)
        guard_check_apart(out->buffer, transfer->room.buffer);
    return error;
}

static int start(struct request *request)
{
    struct transfer *transfer = (struct transfer *)request;
    struct transfer_side *out = &transfer->out, *in = &transfer->in;
    int error = check_buffers(transfer);
    if (error)
        return error;
    if (in->buffer.type && in->peer == MPI_PROC_NULL)
        request->status.MPI_SOURCE = MPI_PROC_NULL;

    if (!request->blocking) {
        if (is_used(out) && transfer->mode != SEND_BUFFERED && !(transfer->replaces && is_used(in)))
            out->guard = guard_take(out->buffer, ACCESS_READ);
        if (is_used(in))
            in->guard = guard_take(transfer->room.buffer, ACCESS_WRITE);
    }
    if (transfer->matched)
        return MPI_SUCCESS;

    request->blocking &= !(is_used(out) && is_used(in));
    if (is_used(in))
        start_receive(transfer);
    transfer->receive_slot = request->slots[0];
    if (is_used(out))
        start_send(transfer);
    return MPI_SUCCESS;
}

static void deliver(struct request *request, struct completion *completion)
{
    struct transfer *transfer = (struct transfer *)request;
    bool received = is_used(&transfer->in) &&
                    (!is_used(&transfer->out) || completion->slot == transfer->receive_slot);
    if (completion->flags & COMPLETION_CANCELLED)
        request->status.MPI_internal[STATUS_CANCELLED] = true;
    else if (received)
        accept_message(transfer, completion);
}

static void preview(struct request *request, const struct completion *message)
{
    struct transfer *transfer = (struct transfer *)request;
    struct buffer room = transfer->room.buffer;
    if (!transfer->in.guard || message->bytes > buffer_bytes(room) ||
        !guard_inspect(transfer->in.guard))
        return;
    stream_read(&message->payload, room, message->bytes);
    guard_accept_contents(transfer->in.guard);
}

static void finish(struct request *request)
{
    struct transfer *transfer = (struct transfer *)request;
    if (transfer->matched && !transfer->accepted)
        accept_message(transfer, transfer->matched);
    transfer->accepted = true;
    struct call_message sent = message_of(transfer, &transfer->out, true);
    call_current()->message = &sent;
    return_guard(&transfer->out);
    call_current()->message = NULL;
    return_guard(&transfer->in);
}

static void abandon(struct request *request)
{
    struct transfer *transfer = (struct transfer *)request;
    if (transfer->in.guard)
        call_gap("the buffer of this freed receive was checked only until its message arrived");
    if (!transfer->out.guard)
        return;
    bool receive_is_first = is_used(&transfer->in) && request->slots[0] == transfer->receive_slot;
    uint32_t slot = request->slots[receive_is_first || request->slots[0] == 0];
    freed_send_begin(transfer->out.guard, slot, buffer_bytes(transfer->out.buffer));
    transfer->out.guard = NULL;
}

static int cancel(struct request *request)
{
    request_cancel_operations(request);
    return MPI_SUCCESS;
}

static void destroy(struct request *request)
{
    struct transfer *transfer = (struct transfer *)request;
    if (transfer->out.buffer.type)
        object_release(&transfer->out.buffer.type->object);
    if (transfer->in.buffer.type)
        object_release(&transfer->in.buffer.type->object);
    if (transfer->matched)
        stream_discard(&transfer->matched->payload);
    free(transfer->matched);
}

static const struct request_class transfer_class = {.size = sizeof(struct transfer),
                                                    .may_free_active = true,
                                                    .start = start,
                                                    .deliver = deliver,
                                                    .preview = preview,
                                                    .finish = finish,
                                                    .peek = finish,
                                                    .abandon = abandon,
                                                    .cancel = cancel,
                                                    .destroy = destroy};

static void set_side(struct transfer_side *side, struct buffer buffer, struct envelope envelope)
{
    object_retain(&buffer.type->object);
    *side = (struct transfer_side){buffer, envelope.peer, envelope.tag};
}

struct request *transfer_new_send(struct buffer buffer, struct envelope to, enum send_mode mode)
{
    struct transfer *transfer = request_new(&transfer_class, &to.comm->object);
    set_side(&transfer->out, buffer, to);
    transfer->mode = mode;
    return &transfer->request;
}

struct request *transfer_new_receive(struct buffer buffer, struct envelope from)
{
    struct transfer *transfer = request_new(&transfer_class, (struct object *)from.comm);
    set_side(&transfer->in, buffer, from);
    return &transfer->request;
}

struct request *transfer_new_matched(struct buffer buffer, struct comm *comm,
                                     struct completion *message)
{
    struct request *request =
        transfer_new_receive(buffer, (struct envelope){comm, message->source});
    ((struct transfer *)request)->matched = memory_copy(message, 1, sizeof *message);
    message->payload.bytes = 0;
    return request;
}

struct payload transfer_swap(struct envelope peer, struct payload mine)
{
    struct entry send = transfer_entry(ENTRY_SEND, peer);
    send.flags = ENTRY_INTERNAL;
    send.payload = mine;
    request_perform(&send);

    struct entry receive = transfer_entry(ENTRY_RECEIVE, peer);
    receive.flags = ENTRY_INTERNAL;
    return request_perform(&receive).payload;
}

static int send(struct buffer buffer, struct envelope to, enum send_mode mode, struct form form)
{
    return request_launch(transfer_new_send(buffer, to, mode), form);
}

int impl_send(struct buffer buf, int dest, int tag, struct comm *comm, struct form form)
{
    return send(buf, (struct envelope){comm, dest, tag}, SEND_STANDARD, form);
}

int impl_ssend(struct buffer buf, int dest, int tag, struct comm *comm, struct form form)
{
    return send(buf, (struct envelope){comm, dest, tag}, SEND_SYNCHRONOUS, form);
}

int impl_rsend(struct buffer buf, int dest, int tag, struct comm *comm, struct form form)
{
    return send(buf, (struct envelope){comm, dest, tag}, SEND_READY, form);
}

int impl_recv(struct buffer buf, int source, int tag, struct comm *comm, struct form form)
{
    return request_launch(transfer_new_receive(buf, (struct envelope){comm, source, tag}), form);
}

static struct transfer *new_exchange(struct buffer out, struct envelope to, struct buffer in,
                                     struct envelope from)
{
    struct transfer *transfer = (struct transfer *)transfer_new_send(out, to, SEND_STANDARD);
    set_side(&transfer->in, in, from);
    return transfer;
}

int impl_sendrecv(struct buffer sendbuf, int dest, int sendtag, struct buffer recvbuf, int source,
                  int recvtag, struct comm *comm, struct form form)
{
    struct transfer *transfer = new_exchange(sendbuf, (struct envelope){comm, dest, sendtag},
                                             recvbuf, (struct envelope){comm, source, recvtag});
    return request_launch(&transfer->request, form);
}

int impl_sendrecv_replace(struct buffer buf, int dest, int sendtag, int source, int recvtag,
                          struct comm *comm, struct form form)
{
    struct transfer *transfer = new_exchange(buf, (struct envelope){comm, dest, sendtag}, buf,
                                             (struct envelope){comm, source, recvtag});
    transfer->replaces = true;
    return request_launch(&transfer->request, form);
}
