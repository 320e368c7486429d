#include "core/rank/rma/pending.h"

#include "core/rank/buffers/guard.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/memory.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"

#include <utlist.h>

/* An epoch with more transfers waits for the earlier ones, which bounds the memory of their
 * data. Their buffers stay with MPI until the program synchronises. */
enum { PENDING_LIMIT = 4096 };

enum { GUARD_DATA, GUARD_COMPARE, GUARD_RESULT, GUARDS };

struct pending {
    struct request request;
    struct entry *entry; /* until it has started */
    struct buffer result;
    struct guard *guards[GUARDS];
    struct target *target;
    bool has_handle;
    bool is_due; /* the program has asked for its end, if it has no handle */
    struct pending *prev, *next;
    struct pending *target_prev, *target_next;
};

static struct win *win_of(const struct pending *pending)
{
    return (struct win *)pending->request.owner;
}

/* The window's list holds a reference. */
static int start(struct request *request)
{
    struct pending *pending = (struct pending *)request;
    if (!pending->entry)
        return MPI_SUCCESS;
    struct win *win = win_of(pending);
    object_retain(&request->object);
    DL_APPEND(win->pending, pending);
    win->pending_count += !pending->has_handle;
    win->fetched |= !pending->has_handle && pending->result.type;
    win->unflushed = true;
    if (pending->target) {
        DL_APPEND2(pending->target->pending, pending, target_prev, target_next);
        pending->target->unflushed = true;
    }
    request_submit(request, pending->entry);
    pending->entry = NULL;
    return MPI_SUCCESS;
}

static void leave_target(struct pending *pending)
{
    if (pending->target)
        DL_DELETE2(pending->target->pending, pending, target_prev, target_next);
    pending->target = NULL;
}

static void write_result(const struct pending *pending, const struct completion *completion)
{
    if (completion->payload.bytes > 0)
        buffer_unpack(pending->result, 0, (int64_t)completion->payload.bytes,
                      payload_data(link_heap(), &completion->payload));
}

static void return_buffers(struct pending *pending, const struct completion *completion)
{
    guard_return(pending->guards[GUARD_DATA]);
    guard_return(pending->guards[GUARD_COMPARE]);
    if (guard_return(pending->guards[GUARD_RESULT]))
        write_result(pending, completion);
}

static void preview(struct request *request, const struct completion *completion)
{
    const struct pending *pending = (const struct pending *)request;
    if (guard_inspect(pending->guards[GUARD_RESULT]))
        write_result(pending, completion);
    guard_accept_contents(pending->guards[GUARD_RESULT]);
}

static void keep_buffers(struct pending *pending, const struct completion *completion)
{
    struct win *win = win_of(pending);
    preview(&pending->request, completion);
    for (int i = 0; i < GUARDS; i++)
        guard_keep(pending->target ? &pending->target->kept : &win->kept, pending->guards[i]);
    win->targets_keep |= pending->target != NULL;
}

/* Whoever waits holds the request, so dropping the list's reference does not free it here. */
static void deliver(struct request *request, struct completion *completion)
{
    struct pending *pending = (struct pending *)request;
    struct win *win = win_of(pending);
    if (pending->has_handle || pending->is_due)
        return_buffers(pending, completion);
    else
        keep_buffers(pending, completion);
    if (!pending->has_handle && completion->error)
        errhandler_mark_failure(&win->object, request->started_at);
    if (!pending->has_handle && !win->error)
        win->error = completion->error;
    leave_target(pending);
    DL_DELETE(win->pending, pending);
    win->pending_count -= !pending->has_handle;
    object_release(&request->object);
}

static void destroy(struct request *request)
{
    struct pending *pending = (struct pending *)request;
    if (pending->result.type)
        object_release(&pending->result.type->object);
}

static const struct request_class pending_class = {.size = sizeof(struct pending),
                                                   .start = start,
                                                   .deliver = deliver,
                                                   .preview = preview,
                                                   .destroy = destroy};

/* Another thread may be waiting for some of them already. */
static void wait_for(struct request **requests, int count)
{
    struct request **own = requests + count;
    for (bool pending = true; pending;) {
        int own_count = 0;
        pending = false;
        for (int i = 0; i < count; i++) {
            bool is_taken = requests[i]->awaited || requests[i]->advancing;
            pending |= request_is_pending(requests[i]) && is_taken;
            if (request_is_pending(requests[i]) && !is_taken)
                own[own_count++] = requests[i];
        }
        for (int i = 0; i < own_count; i++)
            own[i]->advancing = true;
        if (!requests_ask(own, own_count, WAIT_ALL, false) && pending)
            request_yield();
        for (int i = 0; i < own_count; i++) {
            own[i]->advancing = false;
            own[i]->was_flushed = scheduler_is_on && ((struct pending *)own[i])->has_handle;
            if (own[i]->was_flushed)
                sync_release(own[i]);
        }
    }
}

enum purpose { TO_FINISH, TO_MAKE_ROOM };

static void drain(struct win *win, struct target *target, enum purpose purpose)
{
    int count = 0;
    struct pending *first = target ? target->pending : win->pending;
    for (struct pending *each = first; each; each = target ? each->target_next : each->next)
        count++;
    if (count == 0)
        return;
    struct request **requests = memory_new(2 * (size_t)count, sizeof(struct request *));
    struct request **next = requests;
    for (struct pending *each = first; each; each = target ? each->target_next : each->next) {
        if (purpose == TO_MAKE_ROOM && each->has_handle)
            continue;
        each->is_due |= purpose == TO_FINISH;
        object_retain(&each->request.object);
        *next++ = &each->request;
    }
    count = (int)(next - requests);
    wait_for(requests, count);
    for (int i = 0; i < count; i++)
        object_release(&requests[i]->object);
    free(requests);
}

int pending_finish(struct win *win, struct target *target)
{
    drain(win, target, TO_FINISH);
    guard_return_kept(target ? &target->kept : &win->kept);
    if (!target && win->targets_keep) {
        for (struct target *each = win->targets; each; each = each->hh.next)
            guard_return_kept(&each->kept);
        win->targets_keep = false;
    }
    if (win->fetched)
        win_tell(win, STEP_FETCHED, target ? target->rank : EVERY_TARGET);
    win->fetched &= target != NULL;
    int error = win->error;
    win->error = MPI_SUCCESS;
    return error;
}

void pending_disown(struct target *target)
{
    while (target->pending)
        leave_target(target->pending);
    guard_return_kept(&target->kept);
}

static struct guard *take(struct buffer buffer, enum access access)
{
    return buffer.type ? guard_take(buffer, access) : NULL;
}

int pending_launch(struct win *win, struct target *target, struct entry *entry,
                   const struct origin_side *origin, struct form form)
{
    struct pending *pending = request_new(&pending_class, &win->object);
    pending->entry = entry;
    pending->target = target;
    pending->has_handle = form.kind != FORM_BLOCKING;
    if (entry) {
        pending->guards[GUARD_DATA] = take(origin->data, ACCESS_READ);
        pending->guards[GUARD_COMPARE] = take(origin->compare, ACCESS_READ);
        pending->guards[GUARD_RESULT] = take(origin->result, ACCESS_WRITE);
    }
    if (entry && origin->result.type) {
        pending->result = origin->result;
        object_retain(&origin->result.type->object);
        watch_note_buffer(origin->result, buffer_bytes(origin->result), ACCESS_WRITE);
    }
    int error = MPI_SUCCESS;
    if (pending->has_handle) {
        error = request_launch(&pending->request, form);
    } else {
        request_start(&pending->request);
        object_release(&pending->request.object);
    }
    if (win->pending_count >= PENDING_LIMIT)
        drain(win, NULL, TO_MAKE_ROOM);
    return error;
}
