#include "core/sim/patience.h"

#include <glib.h>
#include <sched.h>

enum {
    ALL_YIELDS = 1024,
    FEWEST_YIELDS = 8,
    SLOW_YIELD_NS = 400000,
    NS_PER_RANK = 10000,
    SHORTEST_SPAN_NS = 4000000,
    LONGEST_SPAN_NS = 512000000,
};

static int64_t now_ns(void)
{
    return g_get_monotonic_time() * 1000;
}

void patience_init(struct patience *patience, struct channel *channel, int ranks)
{
    *patience = (struct patience){.channel = channel,
                                  .yields = FEWEST_YIELDS + ALL_YIELDS / (uint32_t)ranks,
                                  .slow_yield_ns = SLOW_YIELD_NS + (int64_t)ranks * NS_PER_RANK};
    channel->patience = patience->yields;
}

static void grow_sleepy(struct patience *patience, int64_t now)
{
    bool again = now - patience->sleepy_until_ns < 2 * patience->sleepy_span_ns;
    patience->sleepy_span_ns =
        again ? smaller(2 * patience->sleepy_span_ns, LONGEST_SPAN_NS) : SHORTEST_SPAN_NS;
    patience->sleepy_until_ns = now + patience->sleepy_span_ns;
    patience->channel->patience = 0;
}

bool patience_yield(struct patience *patience, uint32_t tries)
{
    int64_t before = now_ns();
    if (before < patience->sleepy_until_ns)
        return false;
    if (patience->channel->patience != patience->yields)
        patience->channel->patience = patience->yields;
    if (tries >= patience->yields)
        return false;
    sched_yield();
    int64_t after = now_ns();
    if (after - before > patience->slow_yield_ns)
        grow_sleepy(patience, after);
    return true;
}
