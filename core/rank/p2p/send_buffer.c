#include "core/rank/p2p/send_buffer.h"

#include "core/rank/buffers/guard.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/languages/binding.h"
#include "core/rank/p2p/transfer.h"
#include "core/rank/process/session.h"
#include "core/rank/request/status.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdlib.h>
#include <utlist.h>

/* With space to spare, the simulator is still asked now and then, so that messages do not pile up.
 */
enum { FIRST_SWEEP = 256 };

struct stored {
    struct request *send; /* held; its message has left when it is no longer pending */
    int64_t bytes;
    struct stored *prev, *next;
};

struct send_buffer {
    void *address;
    int64_t capacity, used;
    site_id attached_at;
    struct guard *pin;
    struct stored *queue; /* oldest first */
    int64_t count, sweep_at;
};

static struct send_buffer *process_buffer;
static int overhead = MPI_BSEND_OVERHEAD;

void mpisim_set_bsend_overhead(int bytes)
{
    overhead = bytes;
}

static void discard_oldest(struct stored **queue)
{
    struct stored *oldest = *queue;
    DL_DELETE(*queue, oldest);
    request_abandon(oldest->send);
    object_release(&oldest->send->object);
    free(oldest);
}

static bool has_left(const struct request *send)
{
    if (!request_is_pending(send))
        return true;
    struct entry entry = link_entry(ENTRY_RECLAIM);
    entry.slot = send->slots[0];
    return link_ask(&entry)->count > 0;
}

/* The standard's model frees space only from the oldest message on (3.6.1). Asking lets go of the
 * lock, so another thread may change anything meanwhile. */
static bool reclaim_oldest(struct send_buffer *const *place)
{
    struct stored *oldest = (*place)->queue;
    if (!oldest)
        return false;
    bool left = has_left(oldest->send);
    struct send_buffer *buffer = *place;
    if (!left || !buffer || buffer->queue != oldest)
        return left && buffer;
    buffer->used -= oldest->bytes;
    buffer->count--;
    discard_oldest(&buffer->queue);
    return true;
}

static int make_room(struct send_buffer *const *place, int64_t bytes)
{
    if (*place && (*place)->count >= (*place)->sweep_at) {
        while (reclaim_oldest(place))
            continue;
        if (*place)
            (*place)->sweep_at = FIRST_SWEEP + 2 * (*place)->count;
    }
    while (*place && bytes > (*place)->capacity - (*place)->used && reclaim_oldest(place))
        continue;

    const struct send_buffer *buffer = *place;
    if (!buffer)
        return call_fault(RULE_NO_SEND_BUFFER);
    guard_is_alive(buffer->pin);
    if (bytes <= buffer->capacity - buffer->used)
        return MPI_SUCCESS;
    int error = call_fault_with(RULE_SEND_BUFFER_FULL, .attached = buffer->attached_at,
                                .bytes = DECIMAL(bytes),
                                .room = DECIMAL(larger(buffer->capacity - buffer->used, 0)),
                                .size = DECIMAL(buffer->capacity), .overhead = DECIMAL(overhead),
                                .pending = buffer->count ? DECIMAL(buffer->count) : "");
    /* A library may be more generous, and the run is worth more than a stop would be. */
    bool data_fits = bytes + buffer->used - (buffer->count + 1) * overhead <= buffer->capacity;
    return data_fits && errhandler_is_fatal() ? MPI_SUCCESS : error;
}

/* The request of a buffered send is complete at once, unless it is cancelled. */
struct buffered {
    struct request request;
    struct buffer data;
    struct envelope to;
    struct request *send; /* held, until the round ends */
    struct guard *guard;
};

static struct send_buffer **buffer_for(struct comm *comm)
{
    struct session *session = comm->object.session;
    if (comm->send_buffer)
        return &comm->send_buffer;
    return session && session->send_buffer ? &session->send_buffer : &process_buffer;
}

static void store(struct send_buffer *buffer, struct request *send, int64_t bytes)
{
    struct stored *stored = memory_new(1, sizeof *stored);
    *stored = (struct stored){send, bytes};
    object_retain(&send->object);
    DL_APPEND(buffer->queue, stored);
    buffer->used += bytes;
    buffer->count++;
}

static void end_round(struct request *request)
{
    struct buffered *buffered = (struct buffered *)request;
    if (request->abandoned)
        guard_abandon(buffered->guard);
    else
        guard_return(buffered->guard);
    if (buffered->send)
        object_release(&buffered->send->object);
    buffered->guard = NULL;
    buffered->send = NULL;
}

static int start_send(struct request *request)
{
    struct buffered *buffered = (struct buffered *)request;
    if (buffered->to.peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    struct send_buffer **place = buffer_for(buffered->to.comm);
    int64_t bytes = buffer_bytes(buffered->data) + overhead;
    int error = make_room(place, bytes);
    if (error)
        return error;

    buffered->send = transfer_new_send(buffered->data, buffered->to, SEND_BUFFERED);
    error = request_start(buffered->send);
    if (error) {
        end_round(request);
        return error;
    }
    if (*place)
        store(*place, buffered->send, bytes);
    else
        request_abandon(buffered->send);
    if (!request->blocking)
        buffered->guard = guard_take(buffered->data, ACCESS_READ);
    return MPI_SUCCESS;
}

static int cancel_send(struct request *request)
{
    struct request *send = ((struct buffered *)request)->send;
    if (send && request_is_pending(send)) {
        send->class->cancel(send);
        request_adopt(request, send);
    }
    return MPI_SUCCESS;
}

static void note_cancel(struct request *request, struct completion *completion)
{
    request->status.MPI_internal[STATUS_CANCELLED] =
        (completion->flags & COMPLETION_CANCELLED) != 0;
}

static void destroy_send(struct request *request)
{
    object_release(&((struct buffered *)request)->data.type->object);
}

int impl_bsend(struct buffer buf, int dest, int tag, struct comm *comm, struct form form)
{
    static const struct request_class class = {.size = sizeof(struct buffered),
                                               .may_free_active = true,
                                               .start = start_send,
                                               .deliver = note_cancel,
                                               .finish = end_round,
                                               .peek = end_round,
                                               .cancel = cancel_send,
                                               .destroy = destroy_send};
    struct buffered *buffered = request_new(&class, &comm->object);
    object_retain(&buf.type->object);
    buffered->data = buf;
    buffered->to = (struct envelope){comm, dest, tag};
    return request_launch(&buffered->request, form);
}

/* A flush takes over the buffer's messages, and waits for them one after another. */
struct flush {
    struct request request;
    struct stored *queue;
};

static int await_next(struct request *request)
{
    struct flush *flush = (struct flush *)request;
    while (flush->queue && !request_is_pending(request)) {
        request_adopt(request, flush->queue->send);
        discard_oldest(&flush->queue);
    }
    return MPI_SUCCESS;
}

static void go_on_flushing(struct request *request, struct completion *completion)
{
    await_next(request);
}

static int flush(struct send_buffer *buffer, struct form form)
{
    static const struct request_class class = {
        .size = sizeof(struct flush), .start = await_next, .deliver = go_on_flushing};
    if (!buffer)
        return call_fault(RULE_NO_SEND_BUFFER);
    struct flush *flush = request_new(&class, call_current()->error_target);
    flush->queue = buffer->queue;
    buffer->queue = NULL;
    buffer->used = buffer->count = 0;
    return request_launch(&flush->request, form);
}

static int attach(struct send_buffer **place, void *address, MPI_Count size)
{
    if (*place)
        return call_fault_with(RULE_SECOND_SEND_BUFFER, .attached = (*place)->attached_at);
    bool automatic = address == MPI_BUFFER_AUTOMATIC;
    struct buffer room = {address, automatic ? 0 : size, datatype_predefined(MPI_BYTE)};
    int error = check_length(room.count, "size");
    if (error || (error = guard_check(room, ACCESS_WRITE, "buffer")))
        return error;

    *place = memory_new(1, sizeof **place);
    **place = (struct send_buffer){
        .address = address,
        .capacity = automatic ? INT64_MAX : size,
        .attached_at = call_site(),
        .pin = guard_pin((struct range){(intptr_t)address, (intptr_t)address + room.count},
                         "attached buffer"),
        .sweep_at = FIRST_SWEEP,
    };
    return MPI_SUCCESS;
}

void send_buffer_drop(struct send_buffer **buffer)
{
    if (!*buffer)
        return;
    while ((*buffer)->queue)
        discard_oldest(&(*buffer)->queue);
    guard_forget((*buffer)->pin);
    free(*buffer);
    *buffer = NULL;
}

void send_buffer_drop_for_process(void)
{
    send_buffer_drop(&process_buffer);
}

static int detach(struct send_buffer **place, void *address, MPI_Count *size)
{
    struct send_buffer *buffer = *place;
    *place = NULL;
    int error = flush(buffer, BLOCKING);
    if (!buffer)
        return error;
    *(void **)address = buffer->address;
    *size = buffer->address == MPI_BUFFER_AUTOMATIC ? 0 : buffer->capacity;
    guard_is_alive(buffer->pin);
    send_buffer_drop(&buffer);
    return error;
}

int impl_buffer_attach(void *buffer, MPI_Count size)
{
    return attach(&process_buffer, buffer, size);
}

int impl_buffer_detach(void *buffer_addr, MPI_Count *size)
{
    return detach(&process_buffer, buffer_addr, size);
}

int impl_buffer_flush(struct form form)
{
    return flush(process_buffer, form);
}

int impl_comm_attach_buffer(struct comm *comm, void *buffer, MPI_Count size)
{
    return attach(&comm->send_buffer, buffer, size);
}

int impl_comm_detach_buffer(struct comm *comm, void *buffer_addr, MPI_Count *size)
{
    return detach(&comm->send_buffer, buffer_addr, size);
}

int impl_comm_flush_buffer(struct comm *comm, struct form form)
{
    return flush(comm->send_buffer, form);
}

int impl_session_attach_buffer(struct session *session, void *buffer, MPI_Count size)
{
    return attach(&session->send_buffer, buffer, size);
}

int impl_session_detach_buffer(struct session *session, void *buffer_addr, MPI_Count *size)
{
    return detach(&session->send_buffer, buffer_addr, size);
}

int impl_session_flush_buffer(struct session *session, struct form form)
{
    return flush(session->send_buffer, form);
}
