/* latch.h: keeps back a message or a thread until a director has dropped all its holds. */
#ifndef MPISIM_LATCH_H
#define MPISIM_LATCH_H

#include "core/world/engine/operation.h"

struct latch {
    struct operation *send; /* or NULL, for `thread` at the checkpoint */
    struct thread *thread;
    int holds;
    vtime not_before;
    struct timer timer;
    GQueue *list;
    GList link;
};

/* Adds a latch with no holds to the list. It keeps the send back; for a thread, the caller
 * closes the checkpoint. */
struct latch *latch_new(GQueue *list, struct thread *thread, struct operation *send);

/* Drops a hold. After the last, the latch lets go at time `at`, and frees itself. */
void latch_release(struct world *world, struct latch *latch, vtime at);

/* Whether some latch of the list still has a hold that keeps anything back. */
bool latches_hold_back(const GQueue *list);

void latches_clear(struct world *world, GQueue *list);

#endif
