/* sharing.h: the loads and stores of different ranks in a shared window (12.2.3, 12.7).
 * A load sees a store if the writer synchronises the window after it, the reader hears of that, and
 * the reader synchronises too. A loop may poll a flag, and so hear of what its writer knew.
 * Accesses come in batches, which blurs the order that flags give. So races are held until the
 * window's end, and those of a rank that has polled are a gap and no finding. */
#ifndef MPISIM_WORLD_RMA_SHARING_H
#define MPISIM_WORLD_RMA_SHARING_H

#include "core/world/access/access_table.h"

struct window;
struct window_call;

/* One member's state. All zeros at first. */
struct sharer {
    struct period *unsynced; /* of its stores since it last synchronised */
    struct clock *synced;    /* what it knew then */
    struct clock *stored;    /* and at its latest store */
    bool polls;
};

/* All zeros at first. */
struct sharing {
    struct access_table accesses;
    GPtrArray *races;
    bool is_watched;
    bool has_polls;
    bool has_unseen_order; /* a member uses atomics, or a lock of the C library */
};

void sharing_open(const struct window_call *step);

/* Returns false if the runs are no memory of the window. */
bool sharing_touch(const struct window_call *step, const struct range *runs, size_t run_count);

/* The member makes its stores public. */
void sharing_release(const struct window_call *step);

/* Whether the members may tell each other things in ways that are not followed exactly. */
static inline bool sharing_is_blurred(const struct sharing *sharing)
{
    return !sharing->is_watched || sharing->has_polls || sharing->has_unseen_order;
}

/* Reports the races so far. */
void sharing_conclude(const struct world *world, struct window *window);

void sharing_clear(struct window *window);

#endif
