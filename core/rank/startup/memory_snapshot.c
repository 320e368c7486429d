#include "core/rank/startup/memory_snapshot.h"

#include "core/common/base.h"
#include "core/rank/startup/confinement.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096,
    REGION_LIMIT = 256,
    MEMORY_LIMIT = 512 << 20, /* half of it for the table of --watch-memory */
    PAGES_AT_ONCE = 4096,
    COPY_LIMIT = 1024,
    STACK_BYTES = 8 << 20,
    MAPS_BYTES = 1 << 17,
};

#define PAGE ((size_t)getpagesize())
#define PAGE_PRESENT (UINT64_C(1) << 63)
#define PAGE_SWAPPED (UINT64_C(1) << 62)
#define PAGE_OF_FILE (UINT64_C(1) << 61)
#define PAGE_EXCLUSIVE (UINT64_C(1) << 56)

struct saved_region {
    char *start;
    size_t pages;
};

struct copy {
    char *page;
    bool may_differ;
};

struct memory_snapshot {
    char spare[MEMORY_SNAPSHOT_SPARE_BYTES];
    int pagemap;
    long faults;
    void *heap_end;
    char *stack_floor;
    size_t region_count, page_count, copy_count;
    struct saved_region regions[REGION_LIMIT];
    struct copy copies[COPY_LIMIT];
    struct copy *copy_of[MEMORY_LIMIT / SMALLEST_PAGE]; /* for the regions' pages, in order */
    uint64_t states[PAGES_AT_ONCE];
    char maps[MAPS_BYTES];
    _Alignas(SMALLEST_PAGE) char contents[]; /* a page for each copy */
};

/* Neither stdio nor malloc is used, so that the heap stays as in any other rank. */
static bool read_maps(struct memory_snapshot *memory_snapshot)
{
    int file = open("/proc/self/maps", O_RDONLY);
    size_t used = 0;
    ssize_t got;
    while ((got = read(file, memory_snapshot->maps + used, MAPS_BYTES - 1 - used)) > 0)
        used += (size_t)got;
    close(file);
    return got == 0 && used < MAPS_BYTES - 1;
}

static bool add_region(struct memory_snapshot *memory_snapshot, char *line)
{
    char *start = (char *)strtoul(line, &line, 16);
    char *end = (char *)strtoul(line + 1, &line, 16);
    if (line[2] != 'w' || line[4] != 'p' || start == (char *)memory_snapshot)
        return true;
    if (strstr(line, " [stack]"))
        start = memory_snapshot->stack_floor = end - STACK_BYTES;
    size_t pages = (size_t)(end - start) / PAGE;
    memory_snapshot->page_count += pages;
    for (size_t done = 0; done < pages; done += PAGES_AT_ONCE) {
        if (memory_snapshot->region_count == REGION_LIMIT ||
            memory_snapshot->page_count * PAGE > MEMORY_LIMIT)
            return false;
        memory_snapshot->regions[memory_snapshot->region_count++] = (struct saved_region){
            start + done * PAGE, (size_t)smaller(pages - done, PAGES_AT_ONCE)};
    }
    return true;
}

static bool find_regions(struct memory_snapshot *memory_snapshot)
{
    if (!read_maps(memory_snapshot))
        return false;
    char *rest = memory_snapshot->maps;
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        if (!add_region(memory_snapshot, line))
            return false;
    return memory_snapshot->stack_floor != NULL;
}

struct memory_snapshot *memory_snapshot_new(void)
{
    /* The system would make pages writable by itself, to join them into huge ones. */
    if (prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0)
        return NULL;
    /* A closed page on each side keeps it from merging with the program's mappings. */
    size_t open_bytes = (sizeof(struct memory_snapshot) / PAGE + 1 + COPY_LIMIT) * PAGE;
    size_t bytes = PAGE + open_bytes + PAGE;
    char *memory = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    struct memory_snapshot *memory_snapshot = (struct memory_snapshot *)(memory + PAGE);
    if (mprotect(memory_snapshot, open_bytes, PROT_READ | PROT_WRITE) == 0 &&
        find_regions(memory_snapshot) &&
        (memory_snapshot->pagemap = open("/proc/self/pagemap", O_RDONLY)) >= 0)
        return memory_snapshot;
    munmap(memory, bytes);
    return NULL;
}

void *memory_snapshot_spare(struct memory_snapshot *memory_snapshot)
{
    return memory_snapshot->spare;
}

static long count_faults(void)
{
    struct rusage usage = {0};
    confinement_call(SYS_getrusage, RUSAGE_SELF, (long)&usage, 0, 0);
    return usage.ru_minflt + usage.ru_majflt;
}

static bool save(struct memory_snapshot *memory_snapshot, struct copy **copy, char *page)
{
    if (memory_snapshot->copy_count == COPY_LIMIT)
        return false;
    memcpy(memory_snapshot->contents + memory_snapshot->copy_count * PAGE, page, PAGE);
    *copy = &memory_snapshot->copies[memory_snapshot->copy_count++];
    (*copy)->page = page;
    return true;
}

typedef bool page_visitor(struct memory_snapshot *memory_snapshot, struct copy **copy, char *page,
                          uint64_t state);

/* Visits each page that is neither untouched nor a file's own. */
static bool survey(struct memory_snapshot *memory_snapshot, page_visitor *visit)
{
    struct copy **copy = memory_snapshot->copy_of;
    for (size_t i = 0; i < memory_snapshot->region_count; i++) {
        struct saved_region region = memory_snapshot->regions[i];
        long bytes = (long)(region.pages * sizeof *memory_snapshot->states);
        long offset = (long)((uintptr_t)region.start / PAGE * sizeof *memory_snapshot->states);
        if (confinement_call(SYS_pread64, memory_snapshot->pagemap, (long)memory_snapshot->states,
                             bytes, offset) != bytes)
            return false;
        for (size_t page = 0; page < region.pages; page++, copy++) {
            uint64_t state = memory_snapshot->states[page];
            if (state & (PAGE_PRESENT | PAGE_SWAPPED) && !(state & PAGE_OF_FILE) &&
                !visit(memory_snapshot, copy, region.start + page * PAGE, state))
                return false;
        }
    }
    return true;
}

static bool save_page(struct memory_snapshot *memory_snapshot, struct copy **copy, char *page,
                      uint64_t state)
{
    return save(memory_snapshot, copy, page);
}

bool memory_snapshot_take(struct memory_snapshot *memory_snapshot)
{
    memory_snapshot->heap_end = sbrk(0);
    return count_faults() > 0 && survey(memory_snapshot, save_page) &&
           memory_snapshot->copy_count > 0;
}

/* A page without a copy was untouched, and is so again once the system has dropped it. */
static bool note_page(struct memory_snapshot *memory_snapshot, struct copy **copy, char *page,
                      uint64_t state)
{
    if (!(state & (PAGE_EXCLUSIVE | PAGE_SWAPPED)))
        return true;
    if (!*copy && (confinement_call(SYS_madvise, (long)page, (long)PAGE, MADV_DONTNEED, 0) != 0 ||
                   !save(memory_snapshot, copy, page)))
        return false;
    (*copy)->may_differ = true;
    return true;
}

static bool has_outgrown_stack(const struct memory_snapshot *memory_snapshot)
{
    return msync(memory_snapshot->stack_floor - PAGE, PAGE, MS_ASYNC) == 0;
}

bool memory_snapshot_restore(struct memory_snapshot *memory_snapshot)
{
    if (syscall(SYS_brk, memory_snapshot->heap_end) != (long)memory_snapshot->heap_end)
        return false;
    long faults = count_faults();
    if (faults != memory_snapshot->faults &&
        (has_outgrown_stack(memory_snapshot) || !survey(memory_snapshot, note_page)))
        return false;
    memory_snapshot->faults = faults;
    for (size_t i = 0; i < memory_snapshot->copy_count; i++)
        if (memory_snapshot->copies[i].may_differ)
            memcpy(memory_snapshot->copies[i].page, memory_snapshot->contents + i * PAGE, PAGE);
    return true;
}
