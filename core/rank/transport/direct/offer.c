#include "core/rank/transport/direct/offer.h"

#include "core/common/envelope.h"
#include "core/rank/transport/link.h"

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

/* OFFER_ROWS if the destination has no row. */
static unsigned row_of(const struct offers *offers, int destination)
{
    unsigned row = 0;
    while (row < OFFER_ROWS && atomic_load(&offers->destinations[row]) != destination + 1)
        row++;
    return row;
}

static struct offer *place_for(const struct entry *send)
{
    static unsigned rows_given;
    struct offers *offers = &link_lane(link_identity()->process)->offers;
    unsigned row = row_of(offers, send->message.peer_process);
    if (row == OFFER_ROWS) {
        row = rows_given++ % OFFER_ROWS;
        atomic_store_explicit(&offers->destinations[row], send->message.peer_process + 1,
                              memory_order_relaxed);
    }
    if (link_settings()->core_per_rank && offers->processor != sched_getcpu())
        offers->processor = sched_getcpu();
    return &offers->rows[row][send->message.sequence % OFFERS_PER_ROW];
}

struct offer_draft offer_draft(const struct entry *send)
{
    static uint32_t drafts;
    struct offer_draft draft = {place_for(send), 2 * drafts++ + 1, send->message.peer_process};
    struct offer *offer = draft.offer;
    atomic_store_explicit(&offer->version, draft.version, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    offer->destination = draft.destination;
    offer->context = send->message.context;
    offer->source = send->message.member;
    offer->tag = send->message.tag;
    offer->site = send->site;
    offer->sequence = send->message.sequence;
    offer->signature = send->message.signature;
    copy_payload(&offer->payload, &send->payload);
    return draft;
}

void offer_publish(struct offer_draft draft)
{
    if (atomic_load_explicit(&draft.offer->version, memory_order_relaxed) == draft.version)
        atomic_store_explicit(&draft.offer->version, draft.version + 1, memory_order_release);
}

bool offer_take(const struct offer_filter *wish, struct completion *message)
{
    int self = link_identity()->process;
    const struct offers *offers = &link_lane(wish->source)->offers;
    unsigned row = row_of(offers, self);
    if (row == OFFER_ROWS)
        return false;
    const struct offer *offer = &offers->rows[row][wish->sequence % OFFERS_PER_ROW];
    uint32_t version = atomic_load_explicit(&offer->version, memory_order_acquire);
    if (version % 2 != 0 || offer->sequence != wish->sequence || offer->destination != self ||
        offer->context != wish->context)
        return false;
    *message = (struct completion){.source = offer->source,
                                   .tag = offer->tag,
                                   .sender = {wish->source, offer->site},
                                   .sequence = wish->sequence,
                                   .signature = offer->signature};
    copy_payload(&message->payload, &offer->payload);
    message->bytes = (int64_t)message->payload.bytes;
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&offer->version, memory_order_relaxed) == version &&
           envelope_fits((struct source_tag){wish->source, wish->tag},
                         (struct source_tag){message->sender.process, message->tag});
}

bool offer_is_from_here(int process)
{
    return link_lane(process)->offers.processor == sched_getcpu();
}
