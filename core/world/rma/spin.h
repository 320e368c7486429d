/* spin.h: loops that do nothing but read the same value through a window, or take the same lock.
 * Like a failed test, each further round is slower, so that few rounds pass while another rank
 * works. That also keeps the orders that the explorer must try few. */
#ifndef MPISIM_WORLD_RMA_SPIN_H
#define MPISIM_WORLD_RMA_SPIN_H

#include "core/world/engine/operation.h"

enum { STEPS_PER_CALL = 2 }; /* an operation and the wait for it */

/* Of one origin on one target. All zeros is none. */
struct spin {
    uint64_t rounds; /* in a row that were like the one before */
    const struct site *site;
    uint32_t steps; /* thread_steps when the last round began */
    uint32_t calls; /* of this loop since then */
    bool saw_news;  /* a transfer wrote, or read something else than the one before */
    intptr_t address;
    uint64_t value;
};

/* A lock or an atomic fetch begins a round. Returns how much later it reaches its target. */
vtime spin_begin_round(const struct world *world, struct spin *spin,
                       const struct operation *operation);

/* A call that belongs to the round and moves no data. */
void spin_note_call(struct spin *spin);

/* A transfer has been applied. `fetched` is NULL if it changed the target or read much. */
void spin_note_transfer(struct spin *spin, intptr_t address, const uint64_t *fetched);

/* Whether it has gone on so long that its rounds count as failed polls, which have a bound. */
bool spin_is_stale(const struct spin *spin);

#endif
