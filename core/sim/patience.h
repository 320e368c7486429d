/* patience.h: whether waiting processes yield the processor or go to sleep.
 * Yielding hands over in a fraction of the time of a sleep and a wake-up. But when something else
 * wants the processor, each yield gives away a whole time slice, and sleeping is far better. */
#ifndef MPISIM_PATIENCE_H
#define MPISIM_PATIENCE_H

#include "core/wire/channel.h"

struct patience {
    struct channel *channel;
    uint32_t yields;       /* how many to try while the machine is ours */
    int64_t slow_yield_ns; /* one that takes longer shows that it is not */
    int64_t sleepy_until_ns, sleepy_span_ns;
};

void patience_init(struct patience *patience, struct channel *channel, int ranks);

#define PATIENCE_SPENT UINT32_MAX

/* For the simulator's `tries`-th look at an empty log. Returns false if it should sleep instead. */
bool patience_yield(struct patience *patience, uint32_t tries);

#endif
