/* watch_filter.h: the table that a watched program consults before each load and store.
 * It has a counter for every 8 bytes of memory, modulo 1 GiB, which is not zero while some of them
 * are watched: one half for loads, and one for stores. It lies at a fixed, low address, so that
 * the test takes three instructions. Assembly code includes this file too. */
#ifndef MPISIM_WATCH_FILTER_H
#define MPISIM_WATCH_FILTER_H

#define FILTER_ADDRESS 0x60000000
#define FILTER_GRANULE_BITS 3
#define FILTER_INDEX_BITS 27
#define FILTER_HALF_BYTES (1 << FILTER_INDEX_BITS)

#ifndef __ASSEMBLER__

#include "core/common/base.h"

static inline unsigned char *filter_counter(uintptr_t address, bool store)
{
    uintptr_t index = (address >> FILTER_GRANULE_BITS) % FILTER_HALF_BYTES;
    return (unsigned char *)(FILTER_ADDRESS + (store ? FILTER_HALF_BYTES : 0) + index); /* NOLINT */
}

/* Maps the table, before the first instrumented function runs. */
EXPORT void mpisim_watch_start(void);

/* An access that the table could not rule out. `caller` is the return address of its hook. */
EXPORT void mpisim_watch_access(const void *address, size_t bytes, bool store, const void *caller);

#endif
#endif
