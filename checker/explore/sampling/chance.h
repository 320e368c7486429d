/* chance.h: numbers that follow from a seed. */
#ifndef MPISIM_CHANCE_H
#define MPISIM_CHANCE_H

#include "core/common/hash.h"

/* From 0 to `count` - 1. It moves the seed on. */
static inline uint64_t chance_below(uint64_t *seed, uint64_t count)
{
    *seed = hash_mix(*seed, 0);
    return *seed % count;
}

/* From 1 to 2^`doublings` - 1, with each doubling as likely as any other. */
static inline uint64_t chance_of_any_scale(uint64_t *seed, uint64_t doublings)
{
    uint64_t least = UINT64_C(1) << chance_below(seed, doublings);
    return least + chance_below(seed, least);
}

#endif
