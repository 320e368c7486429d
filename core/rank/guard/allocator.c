/* Blocks are recorded by size, in levels. Those of a level are at least one granule long, so no
 * two start in the same granule, and at most FAN granules long, which bounds the search for an
 * inner address. Granules share slots, and the newest block wins. No lock is needed: a record
 * that two threads tear has a size that does not fit its level. */
#include "core/rank/guard/allocator.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LEVELS = 6, FIRST_GRANULE_BITS = 5, FAN_BITS = 5, FAN = 1 << FAN_BITS, SLOTS = 8192 };

BULKY static struct range records[LEVELS][SLOTS];

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    size_t (*usable_size)(void *);
    void (*free)(void *);
} next;

release_listener *_Atomic allocator_listener;

/* The loader allocates before any constructor runs. A dlsym that succeeds does not. */
__attribute__((noinline, cold)) static void find_next_definitions(void)
{
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    next.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    next.usable_size = dlsym(RTLD_NEXT, "malloc_usable_size");
    next.free = dlsym(RTLD_NEXT, "free");
}

#define NEXT(function) (next.function ? next.function : (find_next_definitions(), next.function))

static int granule_bits(int level)
{
    return FIRST_GRANULE_BITS + level * FAN_BITS;
}

static int level_of(size_t bytes)
{
    return (63 - __builtin_clzl(bytes >> FIRST_GRANULE_BITS | 1)) / FAN_BITS;
}

static struct range *slot_of(intptr_t address, int level)
{
    return &records[level][((uintptr_t)address >> granule_bits(level)) % SLOTS];
}

/* Other libraries' constructors may allocate before AddressSanitizer has started. */
#define UNSANITIZED __attribute__((no_sanitize("address")))

UNSANITIZED static void *recorded(void *block, size_t bytes)
{
    int level = level_of(bytes);
    intptr_t start = (intptr_t)block;
    if (block && level < LEVELS)
        *slot_of(start, level) = (struct range){start, start + (intptr_t)bytes};
    return block;
}

/* Returns the block's bytes, or none if it was not on record. */
UNSANITIZED static struct range erase(const void *block)
{
    intptr_t start = (intptr_t)block;
    for (int level = 0; level < LEVELS; level++) {
        struct range *slot = slot_of(start, level);
        if (slot->start == start) {
            struct range bytes = *slot;
            *slot = (struct range){0};
            return bytes;
        }
    }
    return (struct range){start, start};
}

static struct range erase_for_release(void *block)
{
    struct range bytes = erase(block);
    if (bytes.end == bytes.start && atomic_load_explicit(&allocator_listener, memory_order_relaxed))
        bytes.end += (intptr_t)NEXT(usable_size)(block);
    return bytes;
}

static void announce(struct range block, const char *function, const void *caller)
{
    release_listener *listener = atomic_load_explicit(&allocator_listener, memory_order_relaxed);
    if (listener)
        listener(block, function, caller);
}

const struct range *allocator_find(intptr_t address, struct range *block)
{
    for (int level = 0; level < LEVELS; level++)
        for (intptr_t back = 0; back <= FAN; back++) {
            const struct range *slot = slot_of(address - (back << granule_bits(level)), level);
            *block = *(const volatile struct range *)slot;
            if (range_holds(*block, address) && level_of(block->end - block->start) == level)
                return slot;
        }
    return NULL;
}

/* A sanitizer's allocator stands in front of this one, but tells of its blocks on request. */
extern int install_sanitizer_hooks(
    void (*allocated)(const volatile void *, size_t),
    void (*freed)(const volatile void *)) __asm__("__sanitizer_install_malloc_and_free_hooks")
    __attribute__((weak));

static void sanitizer_allocated(const volatile void *block, size_t bytes)
{
    recorded((void *)block, bytes);
}

static void sanitizer_freed(const volatile void *block)
{
    struct range bytes = erase((const void *)block);
    if (bytes.start < bytes.end)
        announce(bytes, "free", __builtin_return_address(0));
}

__attribute__((constructor)) static void follow_sanitizer(void)
{
    if (install_sanitizer_hooks)
        install_sanitizer_hooks(sanitizer_allocated, sanitizer_freed);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

EXPORT void *malloc(size_t bytes)
{
    return recorded(NEXT(malloc)(bytes), bytes);
}

EXPORT void *calloc(size_t count, size_t size)
{
    return recorded(NEXT(calloc)(count, size), count * size);
}

EXPORT void *memalign(size_t alignment, size_t bytes)
{
    return recorded(NEXT(memalign)(alignment, bytes), bytes);
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes)
{
    return recorded(NEXT(aligned_alloc)(alignment, bytes), bytes);
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    int error = NEXT(posix_memalign)(block, alignment, bytes);
    if (!error)
        recorded(*block, bytes);
    return error;
}

EXPORT void *realloc(void *block, size_t bytes)
{
    if (!block)
        return recorded(NEXT(realloc)(NULL, bytes), bytes);
    struct range before = erase_for_release(block);
    void *result = NEXT(realloc)(block, bytes);
    if (!result && bytes > 0)
        return NULL;
    if ((intptr_t)result == before.start)
        before.start += (intptr_t)bytes;
    if (before.start < before.end)
        announce(before, "realloc", __builtin_return_address(0));
    return recorded(result, bytes);
}

EXPORT void free(void *block)
{
    if (!block)
        return;
    announce(erase_for_release(block), "free", __builtin_return_address(0));
    NEXT(free)(block);
}

/* A program that asks may use the whole answer. */
EXPORT size_t malloc_usable_size(void *block)
{
    size_t bytes = NEXT(usable_size)(block);
    if (block) {
        erase(block);
        recorded(block, bytes);
    }
    return bytes;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
