#include "core/rank/file/access.h"

#include "core/rank/buffers/guard.h"
#include "core/rank/call/memory.h"
#include "core/rank/collective/exchange.h"
#include "core/rank/collective/op.h"
#include "core/rank/datatype/typemap.h"
#include "core/rank/request/status.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdlib.h>
#include <utlist.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct access_request {
    struct request request;
    struct file_transfer transfer; /* its datatype is not held */
    const char *call;
    uint64_t id; /* 0 if it is blocking */
    struct guard *guard;
    struct access_request *prev, *next;
};

/* The data of one access, as the file holds it. */
struct file_data {
    struct datatype *type;
    int64_t bytes;
    char *data;
    char *staged; /* `data`, unless that is the program's buffer itself */
};

static struct file *file_of(const struct access_request *access)
{
    return CONTAINER_OF(access->request.owner, struct file, object);
}

static enum access use_of_buffer(const struct file_transfer *transfer)
{
    return transfer->writes ? ACCESS_READ : ACCESS_WRITE;
}

static void report_pending(const struct access_request *access)
{
    call_fault_with(RULE_FILE_ACCESS_PENDING, .begun = access->request.started_at,
                    .earlier = access->call);
}

void file_expect_idle(const struct file *file)
{
    if (file->pending)
        report_pending(file->pending);
}

static int check_transfer(const struct file *file, const struct file_transfer *transfer)
{
    if (transfer->collective && file->split) {
        report_pending(file->split);
        return MPI_ERR_IO;
    }
    bool seeks = transfer->positioning == AT_OFFSET || transfer->positioning == AT_OWN_POINTER;
    int error;
    if ((error = file_check_mode(file, (transfer->writes ? USE_WRITES : USE_READS) |
                                           (seeks ? USE_SEEKS : 0))) ||
        (error = view_check_data(&file->view, transfer->buffer, "buf")))
        return error;
    return guard_check(transfer->buffer, use_of_buffer(transfer), "buf");
}

static int open_stream(const struct file_view *view, struct buffer buffer, struct file_data *stream)
{
    int error = representation_type(view->representation, buffer.type, &stream->type);
    if (error)
        return error;
    stream->bytes = buffer.count * stream->type->size;
    if (buffer.type->dense && representation_is_native(view->representation))
        stream->data = (char *)buffer.address + buffer.type->true_lb;
    else
        stream->data = stream->staged =
            memory_new((size_t)larger(stream->bytes, buffer_bytes(buffer)), 1);
    return MPI_SUCCESS;
}

static void close_stream(struct file_data *stream)
{
    if (stream->type)
        object_release(&stream->type->object);
    free(stream->staged);
}

/* The last member learns the total, and so that all have arrived. It advances the pointer. */
static int place_in_rank_order(const struct file *file, int64_t etypes, int64_t *offset)
{
    int64_t through = etypes;
    int error = impl_scan(MPI_IN_PLACE, &through, 1, MPI_INT64_T, op_predefined(MPI_SUM),
                          file->comm, BLOCKING);
    if (error)
        return error;
    int last = file->comm->size - 1;
    if (file->comm->member == last)
        *offset = file_move_shared(file, FILE_ADVANCE, through);
    error = file_spread(file, last, MPI_SUCCESS, offset);
    *offset += through - etypes;
    return error;
}

/* A pointer moves by what was asked for, even past the end of the file (14.4.1). */
static int place(struct file *file, struct file_transfer *transfer, int64_t bytes)
{
    int64_t etypes = bytes > 0 ? bytes / file->view.stored_etype->size : 0;
    int error = MPI_SUCCESS;
    if (etypes > 0 &&
        (transfer->positioning == AT_SHARED_POINTER || transfer->positioning == IN_RANK_ORDER))
        file_share_view(file);
    if (transfer->positioning == AT_OWN_POINTER)
        transfer->offset = file->position;
    else if (transfer->positioning == AT_SHARED_POINTER)
        transfer->offset = file_move_shared(file, FILE_ADVANCE, etypes);
    else if (transfer->positioning == IN_RANK_ORDER)
        error = place_in_rank_order(file, etypes, &transfer->offset);
    if (error || (error = view_check_range(&file->view, transfer->offset, bytes)))
        return error;
    if (transfer->positioning == AT_OWN_POINTER)
        file->position += etypes;
    return MPI_SUCCESS;
}

static void await_turn(const struct access_request *access, struct runs extents,
                       const struct file_data *stream)
{
    const struct file *file = file_of(access);
    size_t listed = extents.count * sizeof *extents.items;
    struct entry entry = file_entry(file, FILE_ACCESS);
    entry.file.flags = (access->transfer.writes ? FILE_WRITES : 0) |
                       (file->atomic ? FILE_ATOMIC : 0) | (file->is_device ? FILE_DEVICE : 0);
    entry.file.access_id = access->id;
    if (access->transfer.writes) /* to tell a repeated write from a clash */
        entry.file.digest = XXH3_64bits_withSeed(stream->data, (size_t)stream->bytes,
                                                 XXH3_64bits(extents.items, listed));
    entry.payload = link_payload_from(extents.items, listed);
    request_perform(&entry);
}

/* Sets `*moved` to how much of the stream went to or came from the file. */
static int move_stream(const struct access_request *access, const struct file_data *stream,
                       int64_t *moved)
{
    const struct file *file = file_of(access);
    struct runs extents = view_extents(&file->view, access->transfer.offset, stream->bytes);
    if (extents.count == 0)
        return MPI_SUCCESS;
    await_turn(access, extents, stream);
    *moved = access->transfer.writes ? storage_write(file->descriptor, extents, stream->data)
                                     : storage_read(file->descriptor, extents, stream->data);
    int error = *moved < 0 ? file_failure(file->name) : MPI_SUCCESS;
    free(extents.items);
    return error;
}

/* How many bytes of the program's buffer the first `moved` of the stream stand for. */
static int64_t bytes_in_memory(struct buffer buffer, const struct file_data *stream, int64_t moved)
{
    if (stream->type == buffer.type)
        return moved;
    bool cut;
    int64_t items = typemap_prefix(stream->type, moved, &cut).length, bytes = 0;
    typemap_bytes_of(buffer.type, items - cut, &bytes);
    return bytes;
}

static int transfer_data(struct access_request *access, const struct file_data *stream)
{
    struct file *file = file_of(access);
    const struct representation *representation = file->view.representation;
    struct buffer buffer = access->transfer.buffer;
    int error = MPI_SUCCESS;
    int64_t moved = 0;
    if (stream->staged && access->transfer.writes)
        error = representation_pack(representation, buffer, buffer_bytes(buffer), stream->staged);
    if (error || (error = place(file, &access->transfer, stream->bytes)) ||
        (error = move_stream(access, stream, &moved)))
        return error;

    int64_t bytes = bytes_in_memory(buffer, stream, moved);
    status_set_bytes(&access->request.status, bytes);
    if (stream->staged && !access->transfer.writes)
        return representation_unpack(representation, buffer, bytes, stream->staged);
    return MPI_SUCCESS;
}

static int start(struct request *request)
{
    struct access_request *access = CONTAINER_OF(request, struct access_request, request);
    struct file *file = file_of(access);
    struct file_transfer *transfer = &access->transfer;
    struct file_data stream = {0};
    int error = open_stream(&file->view, transfer->buffer, &stream);
    if (error)
        return error;
    access->id = request->blocking ? 0 : ++file->last_access_id;
    request->error = transfer_data(access, &stream);
    close_stream(&stream);

    if (access->id != 0) {
        access->guard = guard_take(transfer->buffer, use_of_buffer(transfer));
        DL_APPEND(file->pending, access);
    }
    if (transfer->collective && transfer->positioning != IN_RANK_ORDER) {
        struct entry entry = link_entry(ENTRY_COLLECTIVE);
        entry.collective = share_begin(file->comm, PATTERN_MEET);
        request_submit(request, &entry);
    }
    return MPI_SUCCESS;
}

static void return_buffer(struct request *request)
{
    struct access_request *access = CONTAINER_OF(request, struct access_request, request);
    guard_return(access->guard);
    access->guard = NULL;
}

static void finish(struct request *request)
{
    struct access_request *access = CONTAINER_OF(request, struct access_request, request);
    struct file *file = file_of(access);
    if (access->id == 0)
        return;
    return_buffer(request);
    DL_DELETE(file->pending, access);
    if (file->descriptor < 0)
        return;
    struct entry entry = file_entry(file, FILE_FINISH);
    entry.file.access_id = access->id;
    link_write(&entry);
}

/* The data has moved, so there is nothing left to cancel. */
static int cancel(struct request *request)
{
    return MPI_SUCCESS;
}

static struct access_request *new_access(struct file *file, struct file_transfer transfer)
{
    static const struct request_class own_class = {.size = sizeof(struct access_request),
                                                   .start = start,
                                                   .peek = return_buffer,
                                                   .finish = finish,
                                                   .cancel = cancel};
    static const struct request_class collective_class = {.size = sizeof(struct access_request),
                                                          .start = start,
                                                          .peek = return_buffer,
                                                          .finish = finish};
    struct access_request *access =
        request_new(transfer.collective ? &collective_class : &own_class, &file->object);
    access->transfer = transfer;
    access->call = call_current()->info->name;
    return access;
}

int access_perform(struct file *file, struct file_transfer transfer, struct form form)
{
    if (form.request)
        *form.request = MPI_REQUEST_NULL;
    int error = check_transfer(file, &transfer);
    return error ? error : request_launch(&new_access(file, transfer)->request, form);
}

int access_begin(struct file *file, struct file_transfer transfer)
{
    int error = check_transfer(file, &transfer);
    if (error)
        return error;
    struct access_request *access = new_access(file, transfer);
    error = request_start(&access->request);
    if (error)
        object_release(&access->request.object);
    else
        file->split = access;
    return error;
}

int access_end(struct file *file, struct file_transfer transfer, MPI_Status *status)
{
    struct access_request *access = file->split;
    if (!access)
        return call_fault(RULE_SPLIT_END_UNMATCHED, .earlier = NULL);
    if (access->transfer.writes != transfer.writes ||
        access->transfer.positioning != transfer.positioning)
        return call_fault_with(RULE_SPLIT_END_UNMATCHED, .begun = access->request.started_at,
                               .earlier = access->call);
    file->split = NULL;
    int error = request_wait(&access->request, status);
    object_release(&access->request.object);
    return error;
}
