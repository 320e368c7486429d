#include "core/rank/buffers/guard.h"

#include "core/rank/buffers/claims.h"
#include "core/rank/buffers/ownership.h"
#include "core/rank/buffers/storage.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/threads.h"
#include "core/rank/datatype/packing.h"
#include "core/rank/thread/accesses.h"
#include "core/rank/thread/scheduler.h"

enum { NULL_PAGE_BYTES = 4096 };

/* A blocking call owns its buffers too, but only another thread could touch them meanwhile. */
static void expose_to_threads(struct buffer buffer, enum access access)
{
    if (!(call_current()->info->flags & CALL_COMMUNICATES) || !scheduler_is_on)
        return;
    accesses_check_buffer(buffer, access);
    if (!threads_may_overlap() || !scheduler_has_ready())
        return;
    struct guard *guard = guard_take(buffer, access);
    scheduler_yield();
    guard_return(guard);
}

static int check_layout(struct buffer buffer, enum access access, const char *argument)
{
    if (!buffer.address && buffer_range(buffer).start < NULL_PAGE_BYTES)
        return call_fault(RULE_NULL_BUFFER, .argument = argument, .items = DECIMAL(buffer.count),
                          .datatype = datatype_name(buffer.type));
    if (access == ACCESS_WRITE && !buffer.type->dense && buffer_overlaps_itself(buffer))
        call_fault(RULE_RECEIVE_TYPE_OVERLAPS, .argument = argument,
                   .datatype = datatype_name(buffer.type));
    if (access == ACCESS_WRITE && buffer.type->size == 1)
        packing_forget(buffer.address);
    return MPI_SUCCESS;
}

int guard_check(struct buffer buffer, enum access access, const char *argument)
{
    if (buffer_bytes(buffer) == 0)
        return MPI_SUCCESS;
    int error = check_layout(buffer, access, argument);
    if (error)
        return error;
    ownership_check(buffer, access, argument);
    if (!(call_current()->info->flags & CALL_HAS_NO_BUFFER))
        error = storage_check(buffer, argument);
    if (!error && call_current()->has_extra_threads)
        expose_to_threads(buffer, access);
    /* A write counts only when its data has come, which may order it after much else. */
    if (access == ACCESS_READ)
        watch_note_buffer(buffer, buffer_bytes(buffer), access);
    return error;
}

int guard_check_receive(struct buffer buffer, const char *argument, struct receive_room *room)
{
    *room = (struct receive_room){buffer, .is_sure = true};
    if (buffer_bytes(buffer) == 0)
        return MPI_SUCCESS;
    int error = check_layout(buffer, ACCESS_WRITE, argument);
    if (error || (error = storage_check_receive(buffer, argument, room)) || room->buffer.count == 0)
        return error;
    ownership_check(room->buffer, ACCESS_WRITE, argument);
    if (call_current()->has_extra_threads)
        expose_to_threads(room->buffer, ACCESS_WRITE);
    return MPI_SUCCESS;
}

static bool overlap(struct buffer read, struct buffer written)
{
    if (buffer_bytes(read) == 0 || buffer_bytes(written) == 0 ||
        !ranges_meet(buffer_range(read), buffer_range(written)))
        return false;

    struct claims claims = {0};
    struct buffer_claim claim;
    claims_add(&claims, &claim, read, ACCESS_READ);
    bool shared = claims_clash(&claims, written, ACCESS_WRITE);
    claims_remove(&claims, &claim);
    return shared;
}

int guard_check_apart(struct buffer read, struct buffer written)
{
    if (!overlap(read, written) || !overlap(read, storage_measure(written)))
        return MPI_SUCCESS;

    /* Libraries refuse only the same pointer twice, so the call goes on after any other overlap. */
    int error = call_fault(RULE_BUFFERS_OVERLAP);
    return read.address == written.address ? error : MPI_SUCCESS;
}
