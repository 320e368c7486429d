/* spin_policy.h: whether waiting processes yield the processor or go to sleep.
 * Yielding hands over in a fraction of the time of a sleep and a wake-up. But when something else
 * wants the processor, each yield gives away a whole time slice, and sleeping is far better. So
 * once slow yields take most of the time, all processes are sleepy for a span. */
#ifndef MPISIM_SPIN_POLICY_H
#define MPISIM_SPIN_POLICY_H

#include "core/wire/channel.h"

struct spin_policy {
    struct channel *channel;
    uint32_t rounds;       /* for channel->spin_rounds, while the machine is ours */
    int64_t slow_yield_ns; /* more than all the ranks need for a turn each */
    int64_t waiting_since_ns;
    int slow_yields; /* in a row, with little time between them */
    int64_t last_slow_ns;
    int64_t sleepy_until_ns, sleepy_span_ns;
};

void spin_policy_init(struct spin_policy *spin_policy, struct channel *channel, int ranks);

/* For the simulator's `tries`-th look at an empty log, from 0. Returns false if it should sleep
 * instead; ranks that wait for it then do so too. */
#define SPIN_POLICY_SPENT UINT32_MAX
bool spin_policy_yield(struct spin_policy *spin_policy, uint32_t tries);

/* Has ranks sleep when they wait, until the next spin_policy_yield. */
void spin_policy_suspend(struct spin_policy *spin_policy);

#endif
