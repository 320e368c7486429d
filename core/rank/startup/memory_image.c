#include "core/rank/startup/memory_image.h"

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

struct memory_image {
    char spare[MEMORY_IMAGE_SPARE_BYTES];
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
static bool read_maps(struct memory_image *memory_image)
{
    int file = open("/proc/self/maps", O_RDONLY);
    size_t used = 0;
    ssize_t got;
    while ((got = read(file, memory_image->maps + used, MAPS_BYTES - 1 - used)) > 0)
        used += (size_t)got;
    close(file);
    return got == 0 && used < MAPS_BYTES - 1;
}

static bool add_region(struct memory_image *memory_image, char *line)
{
    char *start = (char *)strtoul(line, &line, 16);
    char *end = (char *)strtoul(line + 1, &line, 16);
    if (line[2] != 'w' || line[4] != 'p' || start == (char *)memory_image)
        return true;
    if (strstr(line, " [stack]"))
        start = memory_image->stack_floor = end - STACK_BYTES;
    size_t pages = (size_t)(end - start) / PAGE;
    memory_image->page_count += pages;
    for (size_t done = 0; done < pages; done += PAGES_AT_ONCE) {
        if (memory_image->region_count == REGION_LIMIT ||
            memory_image->page_count * PAGE > MEMORY_LIMIT)
            return false;
        memory_image->regions[memory_image->region_count++] = (struct saved_region){
            start + done * PAGE, (size_t)smaller(pages - done, PAGES_AT_ONCE)};
    }
    return true;
}

static bool find_regions(struct memory_image *memory_image)
{
    if (!read_maps(memory_image))
        return false;
    char *rest = memory_image->maps;
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        if (!add_region(memory_image, line))
            return false;
    return memory_image->stack_floor != NULL;
}

struct memory_image *memory_image_new(void)
{
    /* The system would make pages writable by itself, to join them into huge ones. */
    if (prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0)
        return NULL;
    /* A closed page on each side keeps it from merging with the program's mappings. */
    size_t open_bytes = (sizeof(struct memory_image) / PAGE + 1 + COPY_LIMIT) * PAGE;
    size_t bytes = PAGE + open_bytes + PAGE;
    char *memory = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    struct memory_image *memory_image = (struct memory_image *)(memory + PAGE);
    if (mprotect(memory_image, open_bytes, PROT_READ | PROT_WRITE) == 0 &&
        find_regions(memory_image) &&
        (memory_image->pagemap = open("/proc/self/pagemap", O_RDONLY)) >= 0)
        return memory_image;
    munmap(memory, bytes);
    return NULL;
}

void *memory_image_spare(struct memory_image *memory_image)
{
    return memory_image->spare;
}

static long count_faults(void)
{
    struct rusage usage = {0};
    confinement_call(SYS_getrusage, RUSAGE_SELF, (long)&usage, 0, 0);
    return usage.ru_minflt + usage.ru_majflt;
}

static bool save(struct memory_image *memory_image, struct copy **copy, char *page)
{
    if (memory_image->copy_count == COPY_LIMIT)
        return false;
    memcpy(memory_image->contents + memory_image->copy_count * PAGE, page, PAGE);
    *copy = &memory_image->copies[memory_image->copy_count++];
    (*copy)->page = page;
    return true;
}

typedef bool page_visitor(struct memory_image *memory_image, struct copy **copy, char *page,
                          uint64_t state);

/* Visits each page that is neither untouched nor a file's own. */
static bool survey(struct memory_image *memory_image, page_visitor *visit)
{
    struct copy **copy = memory_image->copy_of;
    for (size_t i = 0; i < memory_image->region_count; i++) {
        struct saved_region region = memory_image->regions[i];
        long bytes = (long)(region.pages * sizeof *memory_image->states);
        long offset = (long)((uintptr_t)region.start / PAGE * sizeof *memory_image->states);
        if (confinement_call(SYS_pread64, memory_image->pagemap, (long)memory_image->states, bytes,
                             offset) != bytes)
            return false;
        for (size_t page = 0; page < region.pages; page++, copy++) {
            uint64_t state = memory_image->states[page];
            if (state & (PAGE_PRESENT | PAGE_SWAPPED) && !(state & PAGE_OF_FILE) &&
                !visit(memory_image, copy, region.start + page * PAGE, state))
                return false;
        }
    }
    return true;
}

static bool save_page(struct memory_image *memory_image, struct copy **copy, char *page,
                      uint64_t state)
{
    return save(memory_image, copy, page);
}

bool memory_image_take(struct memory_image *memory_image)
{
    memory_image->heap_end = sbrk(0);
    return count_faults() > 0 && survey(memory_image, save_page) && memory_image->copy_count > 0;
}

/* A page without a copy was untouched, and is so again once the system has dropped it. */
static bool note_page(struct memory_image *memory_image, struct copy **copy, char *page,
                      uint64_t state)
{
    if (!(state & (PAGE_EXCLUSIVE | PAGE_SWAPPED)))
        return true;
    if (!*copy && (confinement_call(SYS_madvise, (long)page, (long)PAGE, MADV_DONTNEED, 0) != 0 ||
                   !save(memory_image, copy, page)))
        return false;
    (*copy)->may_differ = true;
    return true;
}

static bool has_outgrown_stack(const struct memory_image *memory_image)
{
    return msync(memory_image->stack_floor - PAGE, PAGE, MS_ASYNC) == 0;
}

bool memory_image_restore(struct memory_image *memory_image)
{
    if (syscall(SYS_brk, memory_image->heap_end) != (long)memory_image->heap_end)
        return false;
    long faults = count_faults();
    if (faults != memory_image->faults &&
        (has_outgrown_stack(memory_image) || !survey(memory_image, note_page)))
        return false;
    memory_image->faults = faults;
    for (size_t i = 0; i < memory_image->copy_count; i++)
        if (memory_image->copies[i].may_differ)
            memcpy(memory_image->copies[i].page, memory_image->contents + i * PAGE, PAGE);
    return true;
}
