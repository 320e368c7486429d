#include "checker/explore/sampling/delayer.h"

#include "checker/explore/sampling/chance.h"

enum { LENGTH_DOUBLINGS = 10, COMMONEST_ODDS = 4, MARGIN_NS = 100000 };

uint64_t delayer_name(int process, struct ordinal name)
{
    return hash_mix((uintptr_t)name.call, (uint64_t)process << 32 | name.nth) | 1;
}

static void started(struct chooser *chooser, struct operation *operation)
{
    struct delayer *delayer = CONTAINER_OF(chooser, struct delayer, chooser);
    if (operation->class->kind != OPERATION_SEND)
        return;
    uint64_t name = delayer_name(operation->thread->process->id, operation->name);
    if (delayer->sends && !g_hash_table_contains(delayer->sends, GSIZE_TO_POINTER(name)))
        return;
    if (chance_below(&delayer->seed, delayer->odds) == 0)
        operation->delay +=
            delayer->shortest +
            (vtime)chance_below(&delayer->seed,
                                (uint64_t)(delayer->longest - delayer->shortest) + 1);
}

struct delayer delayer_at_random(uint64_t seed, vtime duration, uint64_t operations)
{
    uint64_t odds = COMMONEST_ODDS * chance_of_any_scale(&seed, g_bit_storage(operations) / 2 + 1);
    vtime longest = (duration + MARGIN_NS) / (vtime)chance_of_any_scale(&seed, LENGTH_DOUBLINGS);
    return (struct delayer){{.started = started}, seed, odds, NULL, 0, longest};
}

struct delayer delayer_of_sends(uint64_t seed, vtime duration, GHashTable *sends, uint64_t turn)
{
    enum { FEW_SENDS = 4, FRACTION = 1 << 16, GOLDEN_SECTION = 40503 };
    uint64_t scale = turn * GOLDEN_SECTION % FRACTION * LENGTH_DOUBLINGS;
    vtime length = (duration + MARGIN_NS) >> scale / FRACTION;
    length -= (vtime)((double)length * (double)(scale % FRACTION) / (2 * FRACTION));
    uint64_t odds = g_hash_table_size(sends) <= FEW_SENDS ? 1 : 1 + chance_below(&seed, 2);
    return (struct delayer){{.started = started}, seed, odds, sends, length, length};
}
