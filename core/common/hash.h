/* hash.h: mixes numbers, in the same way on every machine. */
#ifndef MPISIM_HASH_H
#define MPISIM_HASH_H

#include <stdint.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* A well-mixed number that depends on both. Stored seeds rely on its values. */
static inline uint64_t hash_mix(uint64_t seed, uint64_t value)
{
    return XXH64(&value, sizeof value, seed);
}

#endif
