#include "core/runtime/channel/spin_policy.h"

#include "core/runtime/launch/resources.h"

#include <glib.h>
#include <sched.h>

enum {
    LEAST_TRIES = 8,
    SLOW_YIELD_NS = 400000,
    NS_PER_RANK = 10000,
    SLOW_YIELDS_BORNE = 2, /* the system itself interrupts now and then */
    SHORTEST_SPAN_NS = 8000000,
    LONGEST_SPAN_NS = 512000000,
};

static int64_t now_ns(void)
{
    return g_get_monotonic_time() * 1000;
}

/* Each rank that yields in vain delays those on its processor. In a small crowd that costs less
 * than waking it, even if only one rank at a time can go on. */
static uint32_t rounds_for(int ranks)
{
    enum { ALONE = 512, SMALL_CROWD = 16, IN_SMALL_CROWD = 128, IN_LARGE_CROWD = 8 };
    int crowd = (ranks - 1) / resources_processors() + 1;
    if (crowd > SMALL_CROWD)
        return IN_LARGE_CROWD;
    return crowd == 1 ? ALONE : (uint32_t)MAX(IN_SMALL_CROWD / crowd, 2 * crowd);
}

void spin_policy_init(struct spin_policy *spin_policy, struct channel *channel, int ranks)
{
    *spin_policy =
        (struct spin_policy){.channel = channel,
                             .rounds = rounds_for(ranks),
                             .slow_yield_ns = SLOW_YIELD_NS + (int64_t)ranks * NS_PER_RANK};
    channel->spin_rounds = spin_policy->rounds;
}

void spin_policy_suspend(struct spin_policy *spin_policy)
{
    spin_policy->channel->spin_rounds = 0;
}

static void grow_sleepy(struct spin_policy *spin_policy, int64_t now)
{
    bool again = now - spin_policy->sleepy_until_ns < 2 * spin_policy->sleepy_span_ns;
    spin_policy->sleepy_span_ns =
        again ? smaller(2 * spin_policy->sleepy_span_ns, LONGEST_SPAN_NS) : SHORTEST_SPAN_NS;
    spin_policy->sleepy_until_ns = spin_policy->last_slow_ns = now + spin_policy->sleepy_span_ns;
    spin_policy_suspend(spin_policy);
}

static void note_slow_yield(struct spin_policy *spin_policy, int64_t before, int64_t after)
{
    bool follows = before - spin_policy->last_slow_ns < after - before;
    spin_policy->slow_yields = follows ? spin_policy->slow_yields + 1 : 1;
    spin_policy->last_slow_ns = after;
    if (spin_policy->slow_yields > SLOW_YIELDS_BORNE)
        grow_sleepy(spin_policy, after);
}

static void count_rounds(struct channel *channel, uint32_t rounds)
{
    rounds += atomic_load_explicit(&channel->rounds, memory_order_relaxed);
    atomic_store_explicit(&channel->rounds, rounds, memory_order_relaxed);
}

bool spin_policy_yield(struct spin_policy *spin_policy, uint32_t tries)
{
    struct channel *channel = spin_policy->channel;
    int64_t before = now_ns();
    if (tries == 0)
        spin_policy->waiting_since_ns = before;
    if (before < spin_policy->sleepy_until_ns)
        return false;
    if (channel->spin_rounds != spin_policy->rounds)
        channel->spin_rounds = spin_policy->rounds;
    if (tries == SPIN_POLICY_SPENT ||
        (tries > LEAST_TRIES &&
         before - spin_policy->waiting_since_ns > spin_policy->slow_yield_ns)) {
        count_rounds(channel, spin_policy->rounds);
        return false;
    }
    count_rounds(channel, 1);
    sched_yield();
    int64_t after = now_ns();
    if (after - before > spin_policy->slow_yield_ns)
        note_slow_yield(spin_policy, before, after);
    return true;
}
