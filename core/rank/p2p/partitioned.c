/* partitioned.c: partitioned point-to-point communication (MPI 5.0, chapter 4).
 * Each run of partitions that is marked ready travels as a piece, which never waits. An empty
 * standard send follows the last piece, and makes the round wait as any other send may. */
#include "core/rank/buffers/guard.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/p2p/channels.h"
#include "core/rank/p2p/gate.h"
#include "core/rank/request/status.h"
#include "impl.h"

#include <stdlib.h>
#include <string.h>

/* Precedes a piece's data. The entry has the signature of the whole message. */
struct piece_header {
    int64_t offset, message_bytes;
    int first, count, partitions; /* as the sender cuts the message */
    bool last;
};

struct partition {
    struct guard *guard;
    site_id ready_at; /* of a send */
    int64_t arrived;  /* of a receive: see count_arrival */
    bool lost;        /* its memory was freed */
};

struct partitioned {
    struct request request;
    struct buffer whole;
    struct envelope peer;
    int count;
    int64_t partition_count; /* of elements */
    struct partition *partitions;
    int unready;
    uint32_t gate;
    bool described; /* this round's first piece has come */
    int sender_count;
};

static int64_t partition_bytes(const struct partitioned *self)
{
    return self->partition_count * self->whole.type->size;
}

static struct buffer part_of(const struct partitioned *self, int first, int count)
{
    struct buffer part = self->whole;
    part.address = (char *)part.address + first * self->partition_count * part.type->extent;
    part.count = count * self->partition_count;
    return part;
}

/* Pieces have tags that no program can use. */
static struct entry piece_entry(const struct partitioned *self, enum entry_type type)
{
    struct entry entry = transfer_entry(type, self->peer);
    entry.flags = ENTRY_INTERNAL;
    entry.message.tag = INT_MIN + self->peer.tag;
    return entry;
}

static void submit_closing(struct partitioned *self, enum entry_type type)
{
    struct entry entry = transfer_entry(type, self->peer);
    request_submit(&self->request, &entry);
}

static void send_piece(struct partitioned *self, int first, int count)
{
    struct buffer part = part_of(self, first, count);
    struct piece_header header = {first * partition_bytes(self),
                                  buffer_bytes(self->whole),
                                  first,
                                  count,
                                  self->count,
                                  self->unready == 0};
    struct entry entry = piece_entry(self, ENTRY_SEND);
    entry.message.signature = datatype_signature(part.type, header.message_bytes);
    char *room = link_payload(&entry.payload, sizeof header + buffer_bytes(part));
    memcpy(room, &header, sizeof header);
    buffer_pack(part, 0, buffer_bytes(part), room + sizeof header);
    request_post(&entry);
    if (header.last) {
        submit_closing(self, ENTRY_SEND);
        gate_open(self->gate);
    }
}

static void clear_partitions(struct partitioned *self)
{
    memset(self->partitions, 0, self->count * sizeof *self->partitions);
    self->unready = self->count;
    self->described = false;
}

static int start_send(struct request *request)
{
    struct partitioned *self = (struct partitioned *)request;
    clear_partitions(self);
    if (self->peer.peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    self->gate = gate_close(request);
    if (self->count == 0)
        send_piece(self, 0, 0);
    return MPI_SUCCESS;
}

static void await_piece(struct partitioned *self)
{
    struct entry entry = piece_entry(self, ENTRY_RECEIVE);
    request_submit(&self->request, &entry);
}

static int start_receive(struct request *request)
{
    struct partitioned *self = (struct partitioned *)request;
    clear_partitions(self);
    request->status.MPI_SOURCE = self->peer.peer;
    if (self->peer.peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    int error = guard_check(self->whole, ACCESS_WRITE, "buf");
    if (error)
        return error;
    for (int i = 0; i < self->count; i++)
        self->partitions[i].guard = guard_take(part_of(self, i, 1), ACCESS_WRITE);
    await_piece(self);
    submit_closing(self, ENTRY_RECEIVE);
    return MPI_SUCCESS;
}

static void describe(struct partitioned *self, struct completion message, int64_t bytes)
{
    struct request *request = &self->request;
    int64_t room = buffer_bytes(self->whole);
    self->described = true;
    request->status.MPI_TAG = self->peer.tag;
    status_set_bytes(&request->status, smaller(bytes, room));
    message.bytes = bytes;
    if (bytes >= room)
        request->error = transfer_check_message(self->whole, request->object.made_at, &message);
    else
        request->error = call_fault_at(
            RULE_PARTITIONED_SIZES_DIFFER,
            AT(.here = request->object.made_at, .send = site_elsewhere(message.sender)),
            .bytes = DECIMAL(bytes), .room = DECIMAL(room));
}

static void return_guard(struct partition *partition)
{
    partition->lost |= !guard_return(partition->guard);
    partition->guard = NULL;
}

/* The two sides may cut the message differently. */
static void unpack_piece(struct partitioned *self, int64_t offset, int64_t bytes, const char *data)
{
    int64_t end = smaller(offset + bytes, buffer_bytes(self->whole));
    for (int64_t at = offset, size = partition_bytes(self); at < end;) {
        struct partition *partition = &self->partitions[at / size];
        int64_t share = smaller(end - at, size - at % size);
        return_guard(partition);
        if (!partition->lost)
            buffer_unpack(self->whole, at, share, data + (at - offset));
        at += share;
    }
}

/* Counts in fractions of the message and not in bytes, of which it may have none: a partition here
 * has as many fractions as the sender has partitions, and the other way round. */
static void count_arrival(struct partitioned *self, const struct piece_header *header)
{
    int64_t size = self->sender_count = header->partitions;
    int64_t end = (int64_t)(header->first + header->count) * self->count;
    for (int64_t at = (int64_t)header->first * self->count; at < end;) {
        int64_t share = smaller(end - at, size - at % size);
        self->partitions[at / size].arrived += share;
        at += share;
    }
}

static void take_piece(struct request *request, struct completion *completion)
{
    struct partitioned *self = (struct partitioned *)request;
    struct piece_header header;
    if (completion->payload.bytes < sizeof header)
        return;
    const char *data = payload_data(link_heap(), &completion->payload);
    memcpy(&header, data, sizeof header);
    if (!self->described)
        describe(self, *completion, header.message_bytes);
    unpack_piece(self, header.offset, (int64_t)(completion->payload.bytes - sizeof header),
                 data + sizeof header);
    count_arrival(self, &header);
    if (!header.last)
        await_piece(self);
}

static void finish(struct request *request)
{
    struct partitioned *self = (struct partitioned *)request;
    for (int i = 0; i < self->count; i++)
        return_guard(&self->partitions[i]);
}

static void destroy(struct request *request)
{
    struct partitioned *self = (struct partitioned *)request;
    object_release(&self->whole.type->object);
    free(self->partitions);
}

static const struct request_class send_class = {.size = sizeof(struct partitioned),
                                                .start = start_send,
                                                .finish = finish,
                                                .peek = finish,
                                                .destroy = destroy};

static const struct request_class receive_class = {.size = sizeof(struct partitioned),
                                                   .start = start_receive,
                                                   .deliver = take_piece,
                                                   .finish = finish,
                                                   .peek = finish,
                                                   .destroy = destroy};

static int initialize(const struct request_class *class, struct buffer partition, int count,
                      struct envelope peer, MPI_Request *request)
{
    int64_t bytes;
    int error = check_length(count, "partitions");
    if (error)
        return error;
    if (__builtin_mul_overflow(partition.count, count * larger(partition.type->size, 1), &bytes))
        return call_fault(RULE_DATATYPE_TOO_LARGE);
    if (!partition.address && partition.type->size > 0 && bytes > 0)
        return call_fault(RULE_NULL_BUFFER, .argument = "buf",
                          .items = DECIMAL(partition.count * count),
                          .datatype = datatype_name(partition.type));

    struct partitioned *self = request_new(class, &peer.comm->object);
    object_retain(&partition.type->object);
    self->whole = (struct buffer){partition.address, partition.count * count, partition.type};
    self->peer = channels_next(peer, class == &send_class);
    self->count = count;
    self->partition_count = partition.count;
    self->partitions = memory_new(count, sizeof *self->partitions);
    return request_launch(&self->request, (struct form){FORM_PERSISTENT, request});
}

int impl_psend_init(const void *buf, int partitions, MPI_Count count, struct datatype *datatype,
                    int dest, int tag, struct comm *comm, struct info *info, MPI_Request *request)
{
    return initialize(&send_class, (struct buffer){(void *)buf, count, datatype}, partitions,
                      (struct envelope){comm, dest, tag}, request);
}

int impl_precv_init(void *buf, int partitions, MPI_Count count, struct datatype *datatype,
                    int source, int tag, struct comm *comm, struct info *info, MPI_Request *request)
{
    return initialize(&receive_class, (struct buffer){buf, count, datatype}, partitions,
                      (struct envelope){comm, source, tag}, request);
}

static int check_partition(const struct partitioned *self, int partition)
{
    if (partition >= 0 && partition < self->count)
        return MPI_SUCCESS;
    return call_fault_with(RULE_INVALID_PARTITION, .made = self->request.object.made_at,
                           .partition = DECIMAL(partition), .partitions = DECIMAL(self->count));
}

static int check_sending(const struct request *request)
{
    if (request->class != &send_class)
        return request_misused(request, "not a partitioned send");
    if (!request->active)
        return request_misused(request, "not active");
    call_blame(request->owner);
    return MPI_SUCCESS;
}

static int mark_ready(struct partitioned *self, int first, int last)
{
    int error = check_partition(self, first);
    if (error || (error = check_partition(self, last)) ||
        (error = check_range(last, first, self->count - 1, "partition_high")))
        return error;
    for (int i = first; i <= last; i++)
        if (self->partitions[i].ready_at)
            return call_fault_with(RULE_PARTITION_READY_TWICE,
                                   .first = self->partitions[i].ready_at, .partition = DECIMAL(i));
    int count = last - first + 1;
    bool sends = self->peer.peer != MPI_PROC_NULL;
    if (sends && (error = guard_check(part_of(self, first, count), ACCESS_READ, "buf")))
        return error;

    for (int i = first; i <= last; i++)
        self->partitions[i].ready_at = call_site();
    self->unready -= count;
    if (sends) {
        self->partitions[first].guard = guard_take(part_of(self, first, count), ACCESS_READ);
        send_piece(self, first, count);
    }
    return MPI_SUCCESS;
}

int impl_pready_range(int partition_low, int partition_high, struct request *request)
{
    int error = check_sending(request);
    return error ? error : mark_ready((struct partitioned *)request, partition_low, partition_high);
}

int impl_pready(int partition, struct request *request)
{
    return impl_pready_range(partition, partition, request);
}

int impl_pready_list(int length, const int *array_of_partitions, struct request *request)
{
    int error = check_sending(request);
    for (int i = 0; !error && i < length; i++)
        error = impl_pready(array_of_partitions[i], request);
    return error;
}

static bool has_arrived(const struct partitioned *self, int partition)
{
    return !request_is_pending(&self->request) ||
           (self->described && self->partitions[partition].arrived == self->sender_count);
}

int impl_parrived(struct request *request, int partition, int *flag)
{
    *flag = true;
    if (!request)
        return MPI_SUCCESS;
    if (request->class != &receive_class)
        return request_misused(request, "not a partitioned receive");
    struct partitioned *self = (struct partitioned *)request;
    call_blame(request->owner);
    int error = check_partition(self, partition);
    if (error)
        return error;
    while (!has_arrived(self, partition) && request_advance(request))
        continue;
    *flag = has_arrived(self, partition);
    return MPI_SUCCESS;
}
