#include "core/world/p2p/cancellations.h"

#include "core/world/engine/communicator.h"
#include "core/world/p2p/message.h"

enum { CANCELLATIONS_KEPT = 64 };

static bool is_send(const struct operation *operation)
{
    return operation->class->kind == OPERATION_SEND;
}

static struct process *receiver_of(const struct world *world, const struct operation *operation)
{
    return is_send(operation) ? message_destination(world, operation) : operation->thread->process;
}

static struct source_tag envelope_of(const struct operation *operation)
{
    int own = communicator_rank(operation->communicator, operation->member);
    return (struct source_tag){is_send(operation) ? own : operation->peer, operation->tag};
}

void cancellations_add(const struct world *world, const struct operation *operation,
                       const struct site *cancelled_at)
{
    struct cancellation *added = g_new(struct cancellation, 1);
    *added = (struct cancellation){.process = operation->thread->process,
                                   .started_at = operation->site,
                                   .cancelled_at = cancelled_at,
                                   .context = operation->communicator->context,
                                   .kind = operation->class->kind,
                                   .envelope = envelope_of(operation)};
    GQueue *kept = &receiver_of(world, operation)->cancellations;
    g_queue_push_head(kept, added);
    if (kept->length > CANCELLATIONS_KEPT)
        g_free(g_queue_pop_tail(kept));
}

const struct cancellation *cancellations_find(const struct world *world,
                                              const struct operation *operation)
{
    if (!operation->mailbox || operation->internal)
        return NULL;
    struct source_tag own = envelope_of(operation);
    for (GList *link = receiver_of(world, operation)->cancellations.head; link; link = link->next) {
        const struct cancellation *other = link->data;
        if (other->context == operation->communicator->context &&
            other->kind != operation->class->kind &&
            (is_send(operation) ? envelope_fits(other->envelope, own)
                                : envelope_fits(own, other->envelope)))
            return other;
    }
    return NULL;
}
