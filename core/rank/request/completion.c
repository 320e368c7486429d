/* completion.c: the calls that wait for requests or test them. */
#include "core/rank/call/memory.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/request/locals.h"
#include "core/rank/request/request.h"
#include "core/rank/request/status.h"
#include "core/rank/thread/sync.h"
#include "impl.h"

#include <stdlib.h>

enum { FEW_REQUESTS = 16 };

/* What a call does with the requests that are complete. */
enum manner {
    WAITS,
    TESTS,
    PEEKS, /* MPI_Request_get_status: they stay as they are */
};

struct batch {
    enum manner manner;
    int count, active_count;
    MPI_Request *handles;
    struct request **active; /* NULL for a null or inactive one */
    struct request *few[FEW_REQUESTS];
};

static void batch_close(struct batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        if (batch->active[i])
            batch->active[i]->awaited = false;
    if (batch->active != batch->few)
        free(batch->active);
}

static int batch_add(struct batch *batch, MPI_Request handle)
{
    struct request *request = NULL;
    if (handle != MPI_REQUEST_NULL) {
        int error = object_resolve(handle, OBJECT_REQUEST, "request", &request);
        if (error)
            return error;
        if (request->awaited)
            return request_misused(request, "already being waited for");
        request->awaited = request->active;
        batch->active_count += request->active;
        while (request->advancing)
            request_yield();
        if (request->was_flushed)
            sync_acquire(request);
    }
    batch->active[batch->count++] = request && request->active ? request : NULL;
    return MPI_SUCCESS;
}

/* Closes the batch again if it fails. */
static int batch_open(struct batch *batch, enum manner manner, int count,
                      const MPI_Request *handles)
{
    batch->manner = manner;
    batch->count = batch->active_count = 0;
    batch->handles = (MPI_Request *)handles;
    batch->active = count <= FEW_REQUESTS ? batch->few : memory_new((size_t)count, sizeof(void *));
    int error = MPI_SUCCESS;
    for (int i = 0; !error && i < count; i++)
        error = batch_add(batch, handles[i]);
    if (error)
        batch_close(batch);
    return error;
}

static bool batch_ask(const struct batch *batch, enum wait_mode mode)
{
    return requests_ask(batch->active, batch->count, mode, batch->manner != WAITS);
}

static bool is_complete(const struct batch *batch, int index)
{
    return batch->active[index] && !request_is_pending(batch->active[index]);
}

static int first_complete(const struct batch *batch)
{
    return requests_first_complete(batch->active, batch->count);
}

/* A peek leaves the request complete, so a loop of them would be a choice without end. */
static bool has_choice(const struct batch *batch)
{
    return batch->active_count > 1 && batch->manner != PEEKS;
}

/* Hands a complete, null or inactive request to the program, and returns its error. */
static int hand_over(struct batch *batch, int index, MPI_Status *status)
{
    struct request *request = batch->active[index];
    if (!request) {
        if (status != MPI_STATUS_IGNORE)
            *status = STATUS_EMPTY;
        return MPI_SUCCESS;
    }
    batch->active[index] = NULL;
    request->awaited = false;
    if (batch->manner == PEEKS && request->class->peek)
        request->class->peek(request);
    if (batch->manner == PEEKS)
        status_give(status, &request->status);
    int error = batch->manner == PEEKS ? request->error : request_finish(request, status);
    if (error) {
        call_blame(request->owner);
        errhandler_mark_failure(request->owner, request->started_at);
    }
    if (batch->manner != PEEKS && !request->persistent) {
        object_unpublish(&request->object);
        batch->handles[index] = MPI_REQUEST_NULL;
    }
    return error;
}

/* The statuses of several requests. MPI_ERROR is written only if one of them fails (3.7.5). */
struct results {
    MPI_Status *statuses;
    int count;
    bool failed;
};

static void add_result(struct results *results, struct batch *batch, int index)
{
    MPI_Status *statuses = results->statuses;
    int error = hand_over(batch, index, statuses ? &statuses[results->count] : MPI_STATUS_IGNORE);
    for (int i = 0; statuses && error && !results->failed && i < results->count; i++)
        statuses[i].MPI_ERROR = MPI_SUCCESS;
    results->failed |= error != MPI_SUCCESS;
    if (statuses && results->failed)
        statuses[results->count].MPI_ERROR = error;
    results->count++;
}

static int complete_all(enum manner manner, int count, const MPI_Request *handles, int *flag,
                        MPI_Status *statuses)
{
    struct batch batch;
    int error = batch_open(&batch, manner, count, handles);
    if (error)
        return error;
    while (batch_ask(&batch, WAIT_ALL))
        continue;
    *flag = true;
    for (int i = 0; i < count; i++)
        *flag &= !batch.active[i] || is_complete(&batch, i);

    struct results results = {statuses};
    for (int i = 0; *flag && i < count; i++)
        add_result(&results, &batch, i);
    batch_close(&batch);
    return results.failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
}

/* `mode` is WAIT_ALL for the calls that take a single request. */
static int complete_any(enum manner manner, enum wait_mode mode, int count,
                        const MPI_Request *handles, int *index, int *flag, MPI_Status *status)
{
    struct batch batch;
    int error = batch_open(&batch, manner, count, handles);
    if (error)
        return error;
    *index = first_complete(&batch);
    if (*index != MPI_UNDEFINED && has_choice(&batch))
        *index = locals_choose_any(batch.active, count);
    while (*index == MPI_UNDEFINED && batch_ask(&batch, mode))
        *index = first_complete(&batch);
    *flag = *index != MPI_UNDEFINED || batch.active_count == 0;
    if (*index != MPI_UNDEFINED)
        error = hand_over(&batch, *index, status);
    else if (*flag && status != MPI_STATUS_IGNORE)
        *status = STATUS_EMPTY;
    batch_close(&batch);
    return error;
}

static int complete_one(enum manner manner, const MPI_Request *handle, int *flag,
                        MPI_Status *status)
{
    return complete_any(manner, WAIT_ALL, 1, handle, &(int){0}, flag, status);
}

/* Requests that are complete already must neither starve the others nor always come first. Those
 * that are not chosen leave the batch. */
static void ask_beside_locals(struct batch *batch)
{
    struct request **locals = memory_new((size_t)batch->count, sizeof(void *));
    int local_count = 0;
    for (int i = 0; i < batch->count; i++) {
        locals[i] = is_complete(batch, i) ? batch->active[i] : NULL;
        local_count += locals[i] != NULL;
    }
    requests_ask(batch->active, batch->count, WAIT_SOME, true);
    int complete_count = 0;
    for (int i = 0; i < batch->count; i++)
        complete_count += is_complete(batch, i);

    if (complete_count > 1 && has_choice(batch)) {
        bool *held_back = locals_hold_back(locals, batch->count, complete_count > local_count);
        for (int i = 0; i < batch->count; i++) {
            if (held_back[i]) {
                batch->active[i]->awaited = false;
                batch->active[i] = NULL;
            }
        }
        free(held_back);
    }
    free((void *)locals);
}

static int complete_some(enum manner manner, int count, const MPI_Request *handles, int *outcount,
                         int *indices, MPI_Status *statuses)
{
    struct batch batch;
    int error = batch_open(&batch, manner, count, handles);
    if (error)
        return error;
    if (first_complete(&batch) != MPI_UNDEFINED)
        ask_beside_locals(&batch);
    while (first_complete(&batch) == MPI_UNDEFINED && batch_ask(&batch, WAIT_SOME))
        continue;

    struct results results = {statuses};
    for (int i = 0; i < count; i++) {
        if (is_complete(&batch, i)) {
            indices[results.count] = i;
            add_result(&results, &batch, i);
        }
    }
    *outcount = batch.active_count == 0 ? MPI_UNDEFINED : results.count;
    batch_close(&batch);
    return results.failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
}

int impl_wait(MPI_Request *request, MPI_Status *status)
{
    return complete_one(WAITS, request, &(int){0}, status);
}

int impl_test(MPI_Request *request, int *flag, MPI_Status *status)
{
    return complete_one(TESTS, request, flag, status);
}

int impl_request_get_status(struct request *request, int *flag, MPI_Status *status)
{
    MPI_Request handle = request ? object_handle(&request->object) : MPI_REQUEST_NULL;
    return complete_one(PEEKS, &handle, flag, status);
}

int impl_waitall(int count, MPI_Request *array_of_requests, MPI_Status *array_of_statuses)
{
    return complete_all(WAITS, count, array_of_requests, &(int){0}, array_of_statuses);
}

int impl_testall(int count, MPI_Request *array_of_requests, int *flag,
                 MPI_Status *array_of_statuses)
{
    return complete_all(TESTS, count, array_of_requests, flag, array_of_statuses);
}

int impl_request_get_status_all(int count, const MPI_Request *array_of_requests, int *flag,
                                MPI_Status *array_of_statuses)
{
    return complete_all(PEEKS, count, array_of_requests, flag, array_of_statuses);
}

int impl_waitany(int count, MPI_Request *array_of_requests, int *index, MPI_Status *status)
{
    return complete_any(WAITS, WAIT_ANY, count, array_of_requests, index, &(int){0}, status);
}

int impl_testany(int count, MPI_Request *array_of_requests, int *index, int *flag,
                 MPI_Status *status)
{
    return complete_any(TESTS, WAIT_ANY, count, array_of_requests, index, flag, status);
}

int impl_request_get_status_any(int count, const MPI_Request *array_of_requests, int *index,
                                int *flag, MPI_Status *status)
{
    return complete_any(PEEKS, WAIT_ANY, count, array_of_requests, index, flag, status);
}

int impl_waitsome(int incount, MPI_Request *array_of_requests, int *outcount, int *array_of_indices,
                  MPI_Status *array_of_statuses)
{
    return complete_some(WAITS, incount, array_of_requests, outcount, array_of_indices,
                         array_of_statuses);
}

int impl_testsome(int incount, MPI_Request *array_of_requests, int *outcount, int *array_of_indices,
                  MPI_Status *array_of_statuses)
{
    return complete_some(TESTS, incount, array_of_requests, outcount, array_of_indices,
                         array_of_statuses);
}

int impl_request_get_status_some(int incount, const MPI_Request *array_of_requests, int *outcount,
                                 int *array_of_indices, MPI_Status *array_of_statuses)
{
    return complete_some(PEEKS, incount, array_of_requests, outcount, array_of_indices,
                         array_of_statuses);
}
