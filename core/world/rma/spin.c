#include "core/world/rma/spin.h"

enum {
    FIRST_DELAY_NS = 100000,
    MOST_DOUBLINGS = 3,
    STALE_ROUNDS = 100000,
};

vtime spin_begin_round(const struct world *world, struct spin *spin,
                       const struct operation *operation)
{
    uint32_t steps = thread_steps(operation->thread);
    bool did_nothing_else = steps - spin->steps <= STEPS_PER_CALL * spin->calls;
    bool repeats = spin->site == operation->site && did_nothing_else && !spin->saw_news;
    spin->rounds = repeats ? spin->rounds + 1 : 0;
    spin->site = operation->site;
    spin->steps = steps;
    spin->calls = 0;
    spin->saw_news = false;
    /* With nothing else under way there is nothing to wait for, as in a benchmark. */
    if (spin->rounds == 0 || world->timers.count == 0)
        return 0;
    return (vtime)FIRST_DELAY_NS << MIN(spin->rounds - 1, MOST_DOUBLINGS);
}

void spin_note_call(struct spin *spin)
{
    spin->calls++;
}

void spin_note_transfer(struct spin *spin, intptr_t address, const uint64_t *fetched)
{
    spin->calls++;
    spin->saw_news |= !fetched || address != spin->address || *fetched != spin->value;
    spin->address = address;
    spin->value = fetched ? *fetched : 0;
}

bool spin_is_stale(const struct spin *spin)
{
    return spin->rounds >= STALE_ROUNDS;
}
