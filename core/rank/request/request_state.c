/* request_state.c: the calls that start, cancel and free requests. */
#include "core/rank/request/request.h"
#include "core/rank/transport/link.h"
#include "impl.h"

int request_misused(const struct request *request, const char *state)
{
    call_blame(request->owner);
    site_id origin = request->active ? request->started_at : request->object.made_at;
    return call_fault_with(RULE_REQUEST_IN_WRONG_STATE, .origin = origin, .state = state);
}

static int start_handle(MPI_Request handle)
{
    struct request *request;
    int error = object_resolve(handle, OBJECT_REQUEST, "request", &request);
    if (error)
        return error;
    if (!request->persistent)
        return request_misused(request, "not persistent");
    if (request->active)
        return request_misused(request, "still active");
    call_blame(request->owner);
    return request_start(request);
}

int impl_start(MPI_Request *request)
{
    return start_handle(*request);
}

/* The order is a choice (3.9). An empty payload means the order given. */
static struct payload ask_start_order(int count)
{
    struct entry entry = link_entry(ENTRY_STARTALL);
    entry.startall.count = (uint32_t)count;
    if (link_settings()->starts_steered)
        return link_ask(&entry)->payload;
    entry.flags = ENTRY_THEN_FINISH;
    link_write(&entry);
    return (struct payload){0};
}

int impl_startall(int count, MPI_Request *array_of_requests)
{
    struct payload order = count > 1 ? ask_start_order(count) : (struct payload){0};
    const int *positions = order.bytes > 0 ? payload_data(link_heap(), &order) : NULL;
    int error = MPI_SUCCESS;
    for (int i = 0; !error && i < count; i++)
        error = start_handle(array_of_requests[positions ? positions[i] : i]);
    payload_release(link_heap(), &order);
    return error;
}

int impl_cancel(MPI_Request *request)
{
    struct request *cancelled;
    int error = object_resolve(*request, OBJECT_REQUEST, "request", &cancelled);
    if (error)
        return error;
    if (!cancelled->active)
        return request_misused(cancelled, "not active");
    if (!cancelled->class->cancel)
        return request_misused(cancelled, "not of a kind that can be cancelled");
    call_blame(cancelled->owner);
    return cancelled->class->cancel(cancelled);
}

int impl_request_free(MPI_Request *request)
{
    struct request *freed;
    int error = object_resolve(*request, OBJECT_REQUEST, "request", &freed);
    if (error)
        return error;
    if (freed->awaited)
        return request_misused(freed, "being waited for");
    if (freed->active && !freed->class->may_free_active) {
        if (request_is_pending(freed))
            return request_misused(freed, "active, and not point-to-point");
        call_fault_with(RULE_DONE_REQUEST_FREED, .started = freed->started_at);
    }
    if (freed->active)
        request_abandon(freed);
    object_unpublish(&freed->object);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}
