/* timers.h: things that happen at a virtual time, in order of time and then of `order`. */
#ifndef MPISIM_TIMERS_H
#define MPISIM_TIMERS_H

#include "core/common/base.h"

struct world;

/* Embed one, zeroed, in the state that it acts on. */
struct timer {
    vtime at;
    uint64_t order;
    void (*fire)(struct world *world, struct timer *timer);
    size_t position;      /* in the heap, from 1; 0 if it is not set */
    uint64_t later_order; /* while it is postponed: see struct chooser */
};

struct timers {
    struct timer **heap;
    size_t count, capacity;
};

/* Sets the timer, or moves it if it is set. */
void timers_set(struct timers *timers, struct timer *timer, vtime at, uint64_t order);
void timers_unset(struct timers *timers, struct timer *timer);
struct timer *timers_first(const struct timers *timers);
void timers_clear(struct timers *timers);

#endif
