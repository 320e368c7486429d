/* probe.c: probes, and the receives of messages that a probe has matched. */
#include "core/rank/call/memory.h"
#include "core/rank/p2p/transfer.h"
#include "core/rank/request/poll.h"
#include "core/rank/request/status.h"
#include "core/rank/thread/probes.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/transport/link.h"
#include "core/rank/transport/stream.h"
#include "impl.h"

#include <stdlib.h>

struct message {
    struct object object;
    struct comm *comm;
    struct completion contents;
};

static void destroy(struct object *object)
{
    struct message *message = (struct message *)object;
    stream_discard(&message->contents.payload);
    object_release(&message->comm->object);
    free(message);
}

static MPI_Message publish(struct comm *comm, const struct completion *contents)
{
    struct message *message = memory_new(1, sizeof *message);
    object_init(&message->object, OBJECT_MESSAGE, destroy);
    object_retain(&comm->object);
    message->object.session = comm->object.session;
    message->comm = comm;
    message->contents = *contents;
    return object_publish(&message->object);
}

/* With a `flag` it only polls, and with a `message` it takes what it finds. */
static int probe(struct envelope from, int *flag, MPI_Message *message, MPI_Status *status)
{
    struct completion found = {.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
    if (from.peer != MPI_PROC_NULL) {
        struct entry entry = transfer_entry(ENTRY_RECEIVE, from);
        entry.message.mode = message ? RECEIVE_MATCHED_PROBE : RECEIVE_PROBE;
        entry.message.poll = flag != NULL;
        if (flag && poll_is_futile(&entry))
            found.flags = COMPLETION_NOTHING;
        else
            found = request_perform(&entry);
        if (scheduler_is_on && !message && !(found.flags & COMPLETION_NOTHING))
            probes_note_found(&entry, &found);
    }
    if (flag)
        *flag = !(found.flags & COMPLETION_NOTHING);
    if (flag && !*flag)
        return MPI_SUCCESS;

    MPI_Status result = STATUS_EMPTY;
    transfer_describe(&result, &found);
    status_give(status, &result);
    if (message)
        *message = from.peer == MPI_PROC_NULL ? MPI_MESSAGE_NO_PROC : publish(from.comm, &found);
    return MPI_SUCCESS;
}

int impl_probe(int source, int tag, struct comm *comm, MPI_Status *status)
{
    return probe((struct envelope){comm, source, tag}, NULL, NULL, status);
}

int impl_iprobe(int source, int tag, struct comm *comm, int *flag, MPI_Status *status)
{
    return probe((struct envelope){comm, source, tag}, flag, NULL, status);
}

int impl_mprobe(int source, int tag, struct comm *comm, MPI_Message *message, MPI_Status *status)
{
    return probe((struct envelope){comm, source, tag}, NULL, message, status);
}

int impl_improbe(int source, int tag, struct comm *comm, int *flag, MPI_Message *message,
                 MPI_Status *status)
{
    return probe((struct envelope){comm, source, tag}, flag, message, status);
}

static void begin_receive(const struct message *message)
{
    if (message->contents.ticket == 0)
        return;
    struct entry receive = transfer_entry(
        ENTRY_RECEIVE, (struct envelope){message->comm, message->contents.source, 0});
    struct entry entry = link_entry(ENTRY_MRECV);
    entry.mrecv.context = receive.message.context;
    entry.mrecv.member = receive.message.member;
    entry.mrecv.ticket = message->contents.ticket;
    link_write(&entry);
}

int impl_mrecv(struct buffer buf, MPI_Message *message, struct form form)
{
    if (*message == MPI_MESSAGE_NO_PROC) {
        *message = MPI_MESSAGE_NULL;
        return request_launch(transfer_new_receive(buf, (struct envelope){NULL, MPI_PROC_NULL}),
                              form);
    }
    struct message *probed;
    int error = object_resolve(*message, OBJECT_MESSAGE, "message", &probed);
    if (error)
        return error;
    call_blame(&probed->comm->object);
    begin_receive(probed);
    struct request *request = transfer_new_matched(buf, probed->comm, &probed->contents);
    object_unpublish(&probed->object);
    *message = MPI_MESSAGE_NULL;
    return request_launch(request, form);
}
