#include "core/sim/patience.h"

#include "core/sim/resources.h"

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

void patience_init(struct patience *patience, struct channel *channel, int ranks)
{
    *patience = (struct patience){.channel = channel,
                                  .rounds = rounds_for(ranks),
                                  .slow_yield_ns = SLOW_YIELD_NS + (int64_t)ranks * NS_PER_RANK};
    channel->patience = patience->rounds;
}

void patience_suspend(struct patience *patience)
{
    patience->channel->patience = 0;
}

static void grow_sleepy(struct patience *patience, int64_t now)
{
    bool again = now - patience->sleepy_until_ns < 2 * patience->sleepy_span_ns;
    patience->sleepy_span_ns =
        again ? smaller(2 * patience->sleepy_span_ns, LONGEST_SPAN_NS) : SHORTEST_SPAN_NS;
    patience->sleepy_until_ns = patience->last_slow_ns = now + patience->sleepy_span_ns;
    patience_suspend(patience);
}

static void note_slow_yield(struct patience *patience, int64_t before, int64_t after)
{
    bool follows = before - patience->last_slow_ns < after - before;
    patience->slow_yields = follows ? patience->slow_yields + 1 : 1;
    patience->last_slow_ns = after;
    if (patience->slow_yields > SLOW_YIELDS_BORNE)
        grow_sleepy(patience, after);
}

static void count_rounds(struct channel *channel, uint32_t rounds)
{
    rounds += atomic_load_explicit(&channel->rounds, memory_order_relaxed);
    atomic_store_explicit(&channel->rounds, rounds, memory_order_relaxed);
}

bool patience_yield(struct patience *patience, uint32_t tries)
{
    struct channel *channel = patience->channel;
    int64_t before = now_ns();
    if (tries == 0)
        patience->waiting_since_ns = before;
    if (before < patience->sleepy_until_ns)
        return false;
    if (channel->patience != patience->rounds)
        channel->patience = patience->rounds;
    if (tries == PATIENCE_SPENT ||
        (tries > LEAST_TRIES && before - patience->waiting_since_ns > patience->slow_yield_ns)) {
        count_rounds(channel, patience->rounds);
        return false;
    }
    count_rounds(channel, 1);
    sched_yield();
    int64_t after = now_ns();
    if (after - before > patience->slow_yield_ns)
        note_slow_yield(patience, before, after);
    return true;
}
