/* wide_hash.h: XXH3, compiled for the vectors of AVX2, with which long data takes half the time. */
#ifndef MPISIM_WIDE_HASH_H
#define MPISIM_WIDE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool wide_hash_is_possible(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

uint64_t wide_hash(const void *data, size_t bytes);

#endif
