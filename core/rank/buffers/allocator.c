/* Blocks are recorded by size, in levels. Those of a level are at least one granule long, so no
 * two start in the same granule, and at most FAN granules long, which bounds the search for an
 * inner address. Granules share the slots of one static table, and a block that finds its slot
 * taken goes to a sheet, where each granule has its own. No lock is needed: a record that two
 * threads tear has a size that does not fit its level. */
#include "core/rank/buffers/allocator.h"

#include "core/rank/call/sanitizer.h"
#include "core/rank/startup/confinement.h"
#include "core/rank/thread/accesses.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LEVELS = 7, FIRST_GRANULE_BITS = 5, FAN_BITS = 5, FAN = 1 << FAN_BITS, SLOTS = 8192 };
enum { SHEET_BUCKETS = 1024, RELEASES = 4096, RESERVED_BITS = 15 };

/* Of a larger block only the ends are filled, where a wrong count leaves bytes unset. More would
 * give pages to pools that the program may never use. */
enum { FILLED_HEAD_BYTES = 1 << 18, FILLED_TAIL_BYTES = 1 << 12, PREFAULTED_BYTES = 1 << 17 };

/* Of Linux 5.14, and not in older headers. */
enum { POPULATE_WRITE = 23 };

/* The slots of SLOTS granules in a row. It is never freed. */
struct sheet {
    uintptr_t number;
    struct sheet *next;
    struct range slots[SLOTS];
};

BULKY static struct range records[LEVELS][SLOTS];
BULKY static struct sheet *_Atomic sheets[LEVELS][SHEET_BUCKETS];
static atomic_bool has_sheets[LEVELS];

static int fill_byte = -1;

/* A ring. Threads that race for a place lose a release, which is then not named. */
BULKY static struct release releases[RELEASES];
static unsigned release_count;

BULKY static bool reserved[1 << RESERVED_BITS]; /* by hash */
static release_veto *reserved_veto;

static struct {
    void *(*malloc)(size_t);
    void *(*volatile calloc)(size_t, size_t); /* dlsym is declared never to call back */
    void *(*realloc)(void *, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    size_t (*usable_size)(void *);
    void (*volatile free)(void *);
    int (*munmap)(void *, size_t);
} next;

release_listener *_Atomic allocator_listener;

static void *no_memory(size_t count, size_t size)
{
    return NULL;
}

static void leak(void *block)
{
}

/* The loader allocates before any constructor runs. Before glibc 2.34, dlsym itself calls calloc,
 * but can do without. If the program has a malloc of its own, dlsym may have an error to free. */
__attribute__((noinline, cold)) static void find_next_definitions(void)
{
    next.calloc = no_memory;
    next.free = leak;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.memalign = dlsym(RTLD_NEXT, "memalign");
    next.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    next.usable_size = dlsym(RTLD_NEXT, "malloc_usable_size");
    next.free = dlsym(RTLD_NEXT, "free");
    next.munmap = dlsym(RTLD_NEXT, "munmap");
}

#define NEXT(function) (next.function ? next.function : (find_next_definitions(), next.function))

THREAD_LOCAL int allocator_depth;

#define CALL_NEXT(function, ...)                                                                   \
    ({                                                                                             \
        allocator_depth++;                                                                         \
        __auto_type answer = NEXT(function)(__VA_ARGS__);                                          \
        allocator_depth--;                                                                         \
        answer;                                                                                    \
    })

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

/* One call costs far less than a fault for each page. */
static void prefault(uintptr_t start, size_t bytes)
{
    int program_errno = errno;
    size_t lead = start % (size_t)getpagesize();
    confinement_call(SYS_madvise, (long)(start - lead), (long)(bytes + lead), POPULATE_WRITE, 0);
    errno = program_errno;
}

/* `kept` bytes have their contents already. */
UNSANITIZED static void *filled(void *block, size_t kept, size_t bytes)
{
    if (!block || fill_byte < 0 || bytes <= kept)
        return recorded(block, bytes);
    size_t head = smaller(bytes - kept, FILLED_HEAD_BYTES);
    size_t tail = smaller(bytes - kept - head, FILLED_TAIL_BYTES);
    if (head >= PREFAULTED_BYTES)
        prefault((uintptr_t)block + kept, head);
    memset((char *)block + kept, fill_byte, head);
    memset((char *)block + bytes - tail, fill_byte, tail);
    return recorded(block, bytes);
}

void allocator_fill_with(unsigned char byte)
{
    fill_byte = byte;
}

UNSANITIZED static struct range *record_of(const void *block)
{
    intptr_t start = (intptr_t)block;
    for (int level = 0; level < LEVELS; level++) {
        struct range *slot = shared_slot(start, level);
        if (slot->start != start)
            slot = own_slot(start, level);
        if (slot && slot->start == start)
            return slot;
    }
    return NULL;
}

/* Returns the block's bytes, or none if it was not on record. */
UNSANITIZED static struct range erase(const void *block)
{
    struct range *slot = record_of(block);
    if (!slot)
        return (struct range){(intptr_t)block, (intptr_t)block};
    struct range bytes = *slot;
    *slot = (struct range){0};
    return bytes;
}

void allocator_disown(const void *block)
{
    erase(block);
}

void allocator_adopt(void *block, size_t bytes)
{
    recorded(block, bytes);
}

/* The linker's names for this library's code. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((visibility("hidden"))) extern const char __ehdr_start[], __etext[];

static bool is_own_code(const void *caller)
{
    return range_holds((struct range){(intptr_t)__ehdr_start, (intptr_t)__etext}, (intptr_t)caller);
}

UNSANITIZED void allocator_note_release(struct release release)
{
    if (release.block.start < release.block.end && !is_own_code(release.caller))
        releases[release_count++ % RELEASES] = release;
}

const struct release *allocator_find_release(intptr_t address)
{
    for (unsigned count = release_count, age = 1; age <= smaller(count, RELEASES); age++)
        if (range_holds(releases[(count - age) % RELEASES].block, address))
            return &releases[(count - age) % RELEASES];
    return NULL;
}

static bool *reservation_of(const void *address)
{
    return &reserved[(uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RESERVED_BITS)];
}

void allocator_reserve(const void *address, release_veto *veto)
{
    *reservation_of(address) = true;
    reserved_veto = veto;
}

UNSANITIZED static bool is_vetoed(const void *block, const char *function, const void *caller)
{
    return reserved_veto && *reservation_of(block) && !is_own_code(caller) &&
           reserved_veto(block, record_of(block), function, caller);
}

/* A block that is not on record may matter to the listener all the same. */
UNSANITIZED static struct range with_size(void *block, struct range bytes)
{
    if (bytes.end == bytes.start && atomic_load_explicit(&allocator_listener, memory_order_relaxed))
        bytes.end += (intptr_t)NEXT(usable_size)(block);
    return bytes;
}

UNSANITIZED static void announce(struct range block, const char *function, const void *caller)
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

void allocator_visit(struct range within, void (*visit)(void *data, struct range block), void *data)
{
    for (int level = 0; level < LEVELS; level++) {
        bool has_own = has_sheets[level];
        uintptr_t last = granule_of(within.end, level);
        for (uintptr_t granule = granule_of(within.start, level); granule <= last; granule++) {
            const struct range *slot = &records[level][granule % SLOTS];
            if (slot->start && granule_of(slot->start, level) == granule &&
                range_holds(within, slot->start))
                visit(data, *slot);
            slot = has_own ? own_slot((intptr_t)(granule << granule_bits(level)), level) : NULL;
            if (slot && range_holds(within, slot->start))
                visit(data, *slot);
        }
    }
}

/* A sanitizer's allocator stands in front of this one, but tells of its blocks on request. */
extern int install_sanitizer_hooks(
    void (*allocated)(const volatile void *, size_t),
    void (*freed)(const volatile void *)) __asm__("__sanitizer_install_malloc_and_free_hooks")
    __attribute__((weak));

/* AddressSanitizer tells of a block before calloc clears it or realloc copies into it. But calloc
 * does not clear fresh pages, which are known by lacking the sanitizer's own fill. */
UNSANITIZED static void sanitizer_allocated(const volatile void *block, size_t bytes)
{
    bool may_fill = has_address_sanitizer() && bytes > 0 && *(const volatile char *)block != 0;
    filled((void *)block, may_fill ? 0 : bytes, bytes);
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
    return filled(CALL_NEXT(malloc, bytes), 0, bytes);
}

EXPORT void *calloc(size_t count, size_t size)
{
    return recorded(CALL_NEXT(calloc, count, size), count * size);
}

EXPORT void *memalign(size_t alignment, size_t bytes)
{
    return filled(CALL_NEXT(memalign, alignment, bytes), 0, bytes);
}

EXPORT void *valloc(size_t bytes)
{
    return memalign(getpagesize(), bytes);
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes)
{
    return filled(CALL_NEXT(aligned_alloc, alignment, bytes), 0, bytes);
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    int error = CALL_NEXT(posix_memalign, block, alignment, bytes);
    if (!error)
        filled(*block, 0, bytes);
    return error;
}

EXPORT void *realloc(void *block, size_t bytes)
{
    if (!block)
        return filled(CALL_NEXT(realloc, NULL, bytes), 0, bytes);
    const void *caller = __builtin_return_address(0);
    if (is_vetoed(block, "realloc", caller))
        return NULL;
    struct range known = erase(block), before = with_size(block, known);
    void *result = CALL_NEXT(realloc, block, bytes);
    if (!result && bytes > 0) {
        recorded(block, known.end - known.start);
        return NULL;
    }
    if ((intptr_t)result == before.start)
        before.start += (intptr_t)bytes;
    else
        allocator_note_release((struct release){known, "realloc", caller});
    if (before.start < before.end)
        announce(before, "realloc", caller);
    return filled(result, known.start < known.end ? (size_t)(known.end - known.start) : bytes,
                  bytes);
}

UNSANITIZED EXPORT void free(void *block)
{
    const void *caller = __builtin_return_address(0);
    if (!block || is_vetoed(block, "free", caller))
        return;
    struct range known = erase(block);
    announce(with_size(block, known), "free", caller);
    allocator_note_release((struct release){known, "free", caller});
    allocator_depth++;
    NEXT(free)(block);
    allocator_depth--;
}

/* Where there are threads, an allocator may call it with a lock held, so nothing is checked. */
EXPORT int munmap(void *start, size_t bytes)
{
    struct range range = {(intptr_t)start, (intptr_t)start + (intptr_t)bytes};
    if (accesses_are_kept())
        accesses_note_free(range);
    else if (__libc_single_threaded && allocator_depth == 0)
        announce(range, "munmap", __builtin_return_address(0));
    return NEXT(munmap)(start, bytes);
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
