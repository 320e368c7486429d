/* offer.h: a process's latest sends to a few destinations, shown to them in its lane. */
#ifndef MPISIM_OFFER_H
#define MPISIM_OFFER_H

#include "core/wire/channel.h"

/* An offer that cannot be taken yet. */
struct offer_draft {
    struct offer *offer;
    uint32_t version;
    int32_t destination;
};

/* What a receive asks for. */
struct offer_filter {
    uint64_t context;
    int32_t source; /* a process */
    int32_t tag;
    uint32_t sequence;
};

/* The send has been logged, and still holds its payload's position. */
struct offer_draft offer_draft(const struct entry *send);

/* The send can no longer be cancelled. This does nothing if a later one has taken its place. */
void offer_publish(struct offer_draft draft);

/* Whether the source shows that message, and it fits. If so, `message` is what the simulator will
 * answer, but for its slot. */
bool offer_take(const struct offer_filter *wish, struct completion *message);

/* Whether the process made its latest offer on the caller's processor. */
bool offer_is_from_here(int process);

#endif
