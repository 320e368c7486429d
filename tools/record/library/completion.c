/* completion.c: the waits and tests. They are counted, and positions are given, among the requests
 * that would be pending in the simulator. It hands over the instant ones at once, so the real
 * library is made to do the same, which the standard allows. */
#include "tools/record/library/allocate.h"
#include "tools/record/library/journal.h"
#include "tools/record/library/operation.h"

#include <stdlib.h>

enum { FEW_REQUESTS = 32, NOT_PENDING = -1 };

struct waited_request {
    word request;
    struct request_handle *handle; /* or NULL */
    int position;                  /* among the pending requests, or NOT_PENDING */
};

struct waited_requests {
    const struct shape *shape;
    word *arguments;
    int count, pending_count, watched_count;
    int first_instant; /* or `count` */
    struct waited_request *members;
    char *statuses; /* NULL if none is needed */
    struct status *many_statuses;
    struct waited_request few_members[FEW_REQUESTS];
    struct status few_statuses[FEW_REQUESTS];
};

/* Returns whether a status is needed. The sums are locals, since a wait for any does this often. */
static bool batch_gather(struct waited_requests *batch)
{
    const word null = vendor.request_null;
    int pending_count = 0, watched_count = 0;
    bool needs_status = false;
    struct waited_request *member = batch->members;
    for (int index = 0, count = batch->count; index < count; index++, member++) {
        word request = request_argument(batch->shape, batch->arguments, index);
        *member = (struct waited_request){request, NULL, NOT_PENDING};
        if (request == null)
            continue;
        member->handle = handle_find(request);
        const struct recorded_operation *operation = handle_operation(member->handle);
        enum request_state state = operation_state(operation);
        needs_status |= state != REQUEST_INACTIVE && operation && operation_needs_status(operation);
        if (state == REQUEST_PENDING) {
            member->position = pending_count++;
            watched_count += operation && member->handle->watch.prev;
        } else if (state == REQUEST_INSTANT) {
            batch->first_instant = (int)smaller(batch->first_instant, index);
            await_request(request);
        }
    }
    batch->pending_count = pending_count;
    batch->watched_count = watched_count;
    return needs_status;
}

static void batch_open(struct waited_requests *batch, const struct shape *shape, word *arguments)
{
    int count = request_count(shape, arguments);
    batch->shape = shape;
    batch->arguments = arguments;
    batch->count = batch->first_instant = count;
    batch->members = count <= FEW_REQUESTS
                         ? batch->few_members
                         : allocated(calloc((size_t)count, sizeof *batch->members));
    bool needs_statuses = batch_gather(batch);

    bool needs_many = needs_statuses && count > FEW_REQUESTS && ignores_status(shape, arguments);
    batch->many_statuses =
        needs_many ? allocated(calloc((size_t)count, sizeof(struct status))) : NULL;
    struct status *spare = needs_many ? batch->many_statuses : batch->few_statuses;
    batch->statuses = needs_statuses ? demand_status(shape, arguments, spare) : NULL;
}

static void batch_close(struct waited_requests *batch)
{
    if (batch->shape->traits & TRAIT_POLLS)
        match_watcher_idle();
    if (batch->members == batch->few_members)
        return;
    free(batch->members);
    free(batch->many_statuses);
}

static int *batch_output(const struct waited_requests *batch, enum parameter_role role)
{
    return pointer_argument(batch->shape, batch->arguments, role);
}

static bool batch_polls(const struct waited_requests *batch)
{
    return batch->shape->traits & TRAIT_POLLS;
}

static void batch_finish(const struct waited_requests *batch, int index, int status_index)
{
    size_t offset = (size_t)status_index * vendor.status_bytes;
    handle_complete(batch->members[index].handle, batch->statuses ? batch->statuses + offset : NULL,
                    batch->shape->traits & TRAIT_PEEKS);
}

/* These two wait in the library's place, if a match could go unseen (match_watcher.h). */
static void await_any(const struct waited_requests *batch)
{
    if (batch_polls(batch) || batch->pending_count == 0 || batch->first_instant < batch->count ||
        match_watcher_count() == batch->watched_count)
        return;
    for (int i = 0; match_watcher_count() > 0; i = (i + 1) % batch->count, match_watcher_idle()) {
        const struct waited_request *member = &batch->members[i];
        if (member->position != NOT_PENDING &&
            vendor_is_complete(member->request, &(struct status){0}))
            return;
    }
}

static void await_all(const struct waited_requests *batch)
{
    if (batch->pending_count == 1 && match_watcher_count() == batch->watched_count)
        return;
    for (int i = 0; !batch_polls(batch) && match_watcher_count() > 0 && i < batch->count; i++)
        if (batch->members[i].position != NOT_PENDING)
            await_request(batch->members[i].request);
}

static void note_flag(const struct shape *shape, bool flag)
{
    if (flag)
        journal_add(journal_name(shape->call, COUNTER_WAITS), NOTE_READY, 0);
    else
        journal_miss(shape->call, COUNTER_WAITS, NOTE_NOT_READY);
}

int intercept_complete_all(const struct shape *shape, word *arguments)
{
    struct waited_requests batch;
    batch_open(&batch, shape, arguments);
    await_all(&batch);
    int error = invoke(shape, arguments);
    const int *flag = batch_output(&batch, ROLE_FLAG);
    if (flag && batch.pending_count > 0)
        note_flag(shape, *flag);
    for (int i = 0; (!flag || *flag) && i < batch.count; i++)
        batch_finish(&batch, i, i);
    batch_close(&batch);
    return error;
}

/* Makes the call for that request alone. */
static int invoke_for(struct waited_requests *batch, int index)
{
    const uint8_t *positions = batch->shape->positions;
    batch->arguments[positions[ROLE_COUNT]] = 1;
    batch->arguments[positions[ROLE_REQUEST]] += index * (word)vendor.handle_bytes;
    int error = invoke(batch->shape, batch->arguments);
    int *chosen = batch_output(batch, ROLE_INDEX);
    if (chosen && *chosen == 0)
        *chosen = index;
    return error;
}

/* A wait for one request is counted, but has no choice. */
static bool batch_has_choice(const struct waited_requests *batch)
{
    return batch_polls(batch) || batch->pending_count > 1 || batch->first_instant < batch->count;
}

int intercept_complete_any(const struct shape *shape, word *arguments)
{
    struct waited_requests batch;
    batch_open(&batch, shape, arguments);
    await_any(&batch);
    bool has_instant = batch.first_instant < batch.count;
    int error = has_instant ? invoke_for(&batch, batch.first_instant) : invoke(shape, arguments);

    const int *index = batch_output(&batch, ROLE_INDEX), *flag = batch_output(&batch, ROLE_FLAG);
    if (flag && !*flag) {
        journal_miss(shape->call, COUNTER_WAITS, NOTE_NOT_COMPLETED);
    } else if (index && *index >= 0 && *index < batch.count) {
        struct name name =
            has_instant ? (struct name){0} : journal_name(shape->call, COUNTER_WAITS);
        if (!has_instant && batch_has_choice(&batch))
            journal_add(name, NOTE_COMPLETED, batch.members[*index].position);
        batch_finish(&batch, *index, 0);
    }
    batch_close(&batch);
    return error;
}

/* The first position is always noted, and the others only if they are complete. */
static void note_some(const struct waited_requests *batch, const int *indices, int count)
{
    int first = batch->pending_count;
    for (int i = 0; i < count; i++)
        if (batch->members[indices[i]].position != NOT_PENDING)
            first = (int)smaller(first, batch->members[indices[i]].position);
    if (first == batch->pending_count) {
        journal_miss(batch->shape->call, COUNTER_WAITS, NOTE_NOT_READY);
        return;
    }
    struct name name = journal_name(batch->shape->call, COUNTER_WAITS);
    if (!batch_has_choice(batch))
        return;
    if (first > 0)
        journal_add(name, NOTE_PASSED_OVER, 0);
    for (int i = 0; i < count; i++)
        if (batch->members[indices[i]].position != NOT_PENDING)
            journal_add(name, NOTE_READY, batch->members[indices[i]].position);
}

int intercept_complete_some(const struct shape *shape, word *arguments)
{
    struct waited_requests batch;
    batch_open(&batch, shape, arguments);
    await_any(&batch);
    int *count = batch_output(&batch, ROLE_OUTCOUNT);
    if (count)
        *count = 0; /* in case the call fails */
    int error = invoke(shape, arguments);
    const int *indices = batch_output(&batch, ROLE_INDEX);
    if (count && batch.pending_count > 0)
        note_some(&batch, indices, *count);
    for (int i = 0; count && i < *count; i++)
        batch_finish(&batch, indices[i], i);
    batch_close(&batch);
    return error;
}

int intercept_test_window(const struct shape *shape, word *arguments)
{
    int error = invoke(shape, arguments);
    if (!error)
        note_flag(shape, *(const int *)pointer_argument(shape, arguments, ROLE_FLAG));
    return error;
}
