#include "core/rank/call/subject.h"

#include "core/rank/file/file.h"
#include "core/rank/rma/win.h"

static const struct comm *comm_of(const struct object *object)
{
    /* An object without a handle may only stand in for one, to hold an error handler. */
    if (!object || object_find(object_handle(object), object->kind) != object)
        return NULL;
    return object->kind == OBJECT_COMM   ? (const struct comm *)object
           : object->kind == OBJECT_WIN  ? ((const struct win *)object)->comm
           : object->kind == OBJECT_FILE ? ((const struct file *)object)->comm
                                         : NULL;
}

struct call_subject subject_of_object(const struct object *object)
{
    const struct comm *comm = comm_of(object);
    return comm ? (struct call_subject){comm->context, comm->member} : (struct call_subject){0};
}

struct call_subject subject_at(site_id site)
{
    const struct call *call = call_current();
    if (call && call->message && site == (call->message->site ? call->message->site : call->site))
        return call->message->subject;
    return subject_of_object(call && site == call->site ? call->error_target : NULL);
}
