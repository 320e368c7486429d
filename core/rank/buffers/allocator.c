/* Blocks are recorded by size, in levels. Those of a level are at least one granule long, so no
 * two start in the same granule, and at most FAN granules long, which bounds the search for an
 * inner address. Granules share the slots of one static table, and a block that finds its slot
 * taken goes to a sheet, where each granule has its own. No lock is needed: a record that two
 * threads tear has a size that does not fit its level. */
#include "core/rank/buffers/allocator.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { LEVELS = 7, FIRST_GRANULE_BITS = 5, FAN_BITS = 5, FAN = 1 << FAN_BITS, SLOTS = 8192 };
enum { SHEET_BUCKETS = 1024 };

/* The slots of SLOTS granules in a row. It is never freed. */
struct sheet {
    uintptr_t number;
    struct sheet *next;
    struct range slots[SLOTS];
};

BULKY static struct range records[LEVELS][SLOTS];
BULKY static struct sheet *_Atomic sheets[LEVELS][SHEET_BUCKETS];
static atomic_bool has_sheets[LEVELS];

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

static void *no_memory(size_t count, size_t size)
{
    return NULL;
}

/* The loader allocates before any constructor runs. Before glibc 2.34, dlsym itself calls calloc,
 * but can do without. */
__attribute__((noinline, cold)) static void find_next_definitions(void)
{
    next.calloc = no_memory;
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

/* Other libraries' constructors may allocate before AddressSanitizer has started. */
#define UNSANITIZED __attribute__((no_sanitize("address")))

static uintptr_t granule_of(intptr_t address, int level)
{
    return (uintptr_t)address >> granule_bits(level);
}

static struct range *shared_slot(intptr_t address, int level)
{
    return &records[level][granule_of(address, level) % SLOTS];
}

/* NULL if there is no sheet for it. */
UNSANITIZED static struct range *own_slot(intptr_t address, int level)
{
    uintptr_t granule = granule_of(address, level), number = granule / SLOTS;
    struct sheet *sheet = has_sheets[level] ? sheets[level][number % SHEET_BUCKETS] : NULL;
    while (sheet && sheet->number != number)
        sheet = sheet->next;
    return sheet ? &sheet->slots[granule % SLOTS] : NULL;
}

UNSANITIZED SELDOM static struct range *add_sheet(intptr_t address, int level)
{
    struct sheet *sheet =
        mmap(NULL, sizeof *sheet, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (sheet == MAP_FAILED)
        return shared_slot(address, level);
    sheet->number = granule_of(address, level) / SLOTS;
    struct sheet *_Atomic *bucket = &sheets[level][sheet->number % SHEET_BUCKETS];
    has_sheets[level] = true;
    do {
        sheet->next = *bucket;
        if (own_slot(address, level)) { /* another thread was faster */
            munmap(sheet, sizeof *sheet);
            break;
        }
    } while (!atomic_compare_exchange_weak(bucket, &sheet->next, sheet));
    return own_slot(address, level);
}

UNSANITIZED static struct range *slot_for(intptr_t start, int level)
{
    struct range *slot = shared_slot(start, level);
    if (slot->start == 0 || granule_of(slot->start, level) == granule_of(start, level))
        return slot;
    slot = own_slot(start, level);
    return slot ? slot : add_sheet(start, level);
}

UNSANITIZED static void *recorded(void *block, size_t bytes)
{
    int level = level_of(bytes);
    intptr_t start = (intptr_t)block;
    if (block && level < LEVELS)
        *slot_for(start, level) = (struct range){start, start + (intptr_t)bytes};
    return block;
}

/* Returns the block's bytes, or none if it was not on record. */
UNSANITIZED static struct range erase(const void *block)
{
    intptr_t start = (intptr_t)block;
    for (int level = 0; level < LEVELS; level++) {
        struct range *slot = shared_slot(start, level);
        if (slot->start != start)
            slot = own_slot(start, level);
        if (slot && slot->start == start) {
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

static bool holds(const struct range *slot, int level, intptr_t address, struct range *block)
{
    if (!slot)
        return false;
    *block = *(const volatile struct range *)slot;
    return range_holds(*block, address) && level_of(block->end - block->start) == level;
}

const struct range *allocator_find(intptr_t address, struct range *block)
{
    for (int level = 0; level < LEVELS; level++)
        for (intptr_t back = 0; back <= FAN; back++) {
            intptr_t start = address - (back << granule_bits(level));
            const struct range *slot = shared_slot(start, level);
            if (holds(slot, level, address, block) ||
                holds(slot = own_slot(start, level), level, address, block))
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
