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

/* The streaks follow the counters, after a gap: the probe of 16 bytes reads one counter more.
 * Every 16 bytes of a page of code have one for loads and one for stores. */
#define STREAKS_OFFSET (2 * FILTER_HALF_BYTES + 64)
#define STREAK_CALLER_MASK 0xff0
#define STREAK_BYTES 64
#define STREAK_END_AT 16
#define STREAK_LIMIT_AT 24

#ifndef __ASSEMBLER__

#include "core/common/intervals.h"

#include <sys/single_threaded.h>

static inline unsigned char *filter_counter(uintptr_t address, bool store)
{
    uintptr_t index = (address >> FILTER_GRANULE_BITS) % FILTER_HALF_BYTES;
    return (unsigned char *)(FILTER_ADDRESS + (store ? FILTER_HALF_BYTES : 0) + index); /* NOLINT */
}

/* Accesses to a watched region that one instruction has made side by side. */
struct streak {
    const void *caller; /* NULL if there are none */
    struct range range;
    intptr_t limit;      /* up to here it can grow without a look at anything else */
    int64_t repeats;     /* of bytes that it had, since the last MPI call */
    uint64_t *marks;     /* once the instruction is seen to jump about: a bit for each byte... */
    struct range region; /* ...of this */
};
_Static_assert(sizeof(struct streak) == STREAK_BYTES &&
                   offsetof(struct streak, range.end) == STREAK_END_AT &&
                   offsetof(struct streak, limit) == STREAK_LIMIT_AT,
               "core/watch/probes.S extends streaks");

/* So many may be a loop that waits for another process. */
enum { SPIN_REPEATS = 1 << 22 };

enum { STREAK_SLOTS = 2 * (STREAK_CALLER_MASK / 16 + 1), MARKS_PER_WORD = 64 };
enum { FILTER_BYTES = STREAKS_OFFSET + STREAK_SLOTS * sizeof(struct streak) };
#define FILTER_STREAKS ((struct streak *)(FILTER_ADDRESS + STREAKS_OFFSET)) /* NOLINT */

static inline int streak_slot(const void *caller, bool store)
{
    return (int)(((uintptr_t)caller & STREAK_CALLER_MASK) / 16 * 2 + store);
}

/* Counters of 1 are the region's own, so no pending buffer has these bytes. */
static inline bool streak_mark(struct streak *streak, struct range range, bool store)
{
    uint64_t offset = range.start - streak->region.start, bytes = range_bytes(range);
    if (!streak->marks || !range_covers(streak->region, range) ||
        range.start % 8 + bytes - 1 >= 16 || offset % MARKS_PER_WORD + bytes > MARKS_PER_WORD ||
        *filter_counter(range.start, store) != 1 || *filter_counter(range.end - 1, store) != 1)
        return false;
    uint64_t *word = &streak->marks[offset / MARKS_PER_WORD], before = *word;
    *word |= ((UINT64_C(1) << bytes) - 1) << offset % MARKS_PER_WORD;
    return store || (streak->repeats += *word == before) < SPIN_REPEATS;
}

/* Whether the access needs no more than a note in its instruction's streak, which it now has. */
static inline bool streak_extend(const void *address, size_t bytes, bool store, const void *caller)
{
    struct streak *streak = &FILTER_STREAKS[streak_slot(caller, store)];
    intptr_t start = (intptr_t)address, end = start + (intptr_t)bytes;
    if (streak->caller != caller || !__libc_single_threaded)
        return false;
    if (end > streak->limit || start < streak->range.start || start > streak->range.end)
        return streak_mark(streak, (struct range){start, end}, store);
    if (end <= streak->range.end)
        return store || ++streak->repeats < SPIN_REPEATS;
    streak->range.end = end;
    return true;
}

/* Maps the table, before the first instrumented function runs. */
EXPORT void mpisim_watch_start(void);

/* The program or library that holds this address was built with --watch-memory. */
EXPORT void mpisim_watch_module(const void *address);

/* The compiler may have made a variable-length array, in the function that `caller` is in. */
EXPORT void mpisim_watch_array(const void *address, size_t bytes, const void *caller,
                               const void *frame_pointer);

/* The program prints text that looks like the pattern of unset.h, or a number of any value. */
EXPORT void mpisim_watch_print(const void *caller);
EXPORT void mpisim_watch_print_number(const void *number, size_t bytes, bool is_real,
                                      const void *caller);

/* The program orders its accesses by means that are not followed. */
EXPORT void mpisim_watch_unseen_order(void);

/* Any access of a process that has several threads. */
EXPORT void mpisim_watch_thread_access(const void *address, size_t bytes, bool store,
                                       const void *caller);

/* It is about to make an atomic or volatile access, or a fence if there is no address. */
enum atomic_use {
    ATOMIC_LOADS = 1,
    ATOMIC_STORES = 2,
    ATOMIC_RACES = 4,
    ATOMIC_HAS_RACED = 8, /* the thread has had its turn at an earlier access */
};
EXPORT void mpisim_watch_atomic(const volatile void *address, enum atomic_use use,
                                const void *caller);

/* Some of the program is watched by means that do not show those. */
EXPORT void mpisim_watch_misses_atomics(void);

/* An access that the table could not rule out. `caller` is the return address of its hook. */
EXPORT void mpisim_watch_access(const void *address, size_t bytes, bool store, const void *caller);

#endif
#endif
