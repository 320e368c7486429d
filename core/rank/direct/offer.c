#include "core/rank/direct/offer.h"

#include "core/rank/link.h"

#include <mpi.h>
#include <sched.h>

/* The second cache line is left alone if the first holds all that matters. */
static void copy_payload(struct payload *to, const struct payload *from)
{
    uint64_t bytes = from->bytes;
    if (bytes <= OFFER_SHORT_BYTES)
        memcpy(to->small, from->small, OFFER_SHORT_BYTES);
    else
        memcpy(to->small, from->small, sizeof to->small);
    to->bytes = bytes;
}

void offer_make(const struct entry *send)
{
    struct offer *offer = &link_lane(link_identity()->process)->offer;
    static uint32_t version;
    uint16_t processor = (uint16_t)sched_getcpu();
    atomic_store_explicit(&offer->version, ++version, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    offer->processor = processor;
    offer->destination = (uint16_t)send->message.peer_process;
    offer->context = send->message.context;
    offer->source = send->message.member;
    offer->tag = send->message.tag;
    offer->site = send->site;
    offer->sequence = send->message.sequence;
    offer->signature = send->message.signature;
    copy_payload(&offer->payload, &send->payload);
    atomic_store_explicit(&offer->version, ++version, memory_order_release);
}

bool offer_take(const struct entry *receive, uint32_t sequence, struct completion *message)
{
    int sender = receive->message.peer_process;
    const struct offer *offer = &link_lane(sender)->offer;
    uint32_t version = atomic_load_explicit(&offer->version, memory_order_acquire);
    if (version % 2 != 0 || offer->sequence != sequence ||
        offer->destination != link_identity()->process ||
        offer->context != receive->message.context)
        return false;
    *message = (struct completion){.slot = receive->slot,
                                   .source = offer->source,
                                   .tag = offer->tag,
                                   .sender = {sender, offer->site},
                                   .sequence = sequence,
                                   .signature = offer->signature};
    copy_payload(&message->payload, &offer->payload);
    message->bytes = (int64_t)message->payload.bytes;
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&offer->version, memory_order_relaxed) == version &&
           (receive->message.tag == MPI_ANY_TAG || receive->message.tag == message->tag);
}

bool offer_is_from_here(int process)
{
    return link_lane(process)->offer.processor == (uint16_t)sched_getcpu();
}
