#include "core/rank/image.h"

#include "core/common/base.h"
#include "core/rank/confinement.h"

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
    PAGE = 4096,
    REGION_LIMIT = 256,
    PAGE_LIMIT = (512 << 20) / PAGE, /* half of it for the table of --watch-memory */
    PAGES_AT_ONCE = 4096,
    COPY_LIMIT = (4 << 20) / PAGE,
    STACK_BYTES = 8 << 20,
    MAPS_BYTES = 1 << 17,
};

#define PAGE_PRESENT (UINT64_C(1) << 63)
#define PAGE_SWAPPED (UINT64_C(1) << 62)
#define PAGE_OF_FILE (UINT64_C(1) << 61)
#define PAGE_EXCLUSIVE (UINT64_C(1) << 56)

struct region {
    char *start;
    size_t pages;
};

struct copy {
    char *page;
    bool may_differ;
};

struct image {
    _Alignas(PAGE) char spare[IMAGE_SPARE_BYTES];
    char contents[COPY_LIMIT][PAGE];
    int pagemap;
    long faults;
    void *heap_end;
    char *stack_floor;
    size_t region_count, page_count, copy_count;
    struct region regions[REGION_LIMIT];
    struct copy copies[COPY_LIMIT];
    struct copy *copy_of[PAGE_LIMIT]; /* for the regions' pages, in order */
    uint64_t states[PAGES_AT_ONCE];
    char maps[MAPS_BYTES];
};

/* Neither stdio nor malloc is used, so that the heap stays as in any other rank. */
static bool read_maps(struct image *image)
{
    int file = open("/proc/self/maps", O_RDONLY);
    size_t used = 0;
    ssize_t got;
    while ((got = read(file, image->maps + used, MAPS_BYTES - 1 - used)) > 0)
        used += (size_t)got;
    close(file);
    return got == 0 && used < MAPS_BYTES - 1;
}

static bool add_region(struct image *image, char *line)
{
    char *start = (char *)strtoul(line, &line, 16);
    char *end = (char *)strtoul(line + 1, &line, 16);
    if (line[2] != 'w' || line[4] != 'p' || start == (char *)image)
        return true;
    if (strstr(line, " [stack]"))
        start = image->stack_floor = end - STACK_BYTES;
    size_t pages = (size_t)(end - start) / PAGE;
    image->page_count += pages;
    for (size_t done = 0; done < pages; done += PAGES_AT_ONCE) {
        if (image->region_count == REGION_LIMIT || image->page_count > PAGE_LIMIT)
            return false;
        image->regions[image->region_count++] =
            (struct region){start + done * PAGE, (size_t)smaller(pages - done, PAGES_AT_ONCE)};
    }
    return true;
}

static bool find_regions(struct image *image)
{
    if (!read_maps(image))
        return false;
    char *rest = image->maps;
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        if (!add_region(image, line))
            return false;
    return image->stack_floor != NULL;
}

struct image *image_new(void)
{
    /* The system would make pages writable by itself, to join them into huge ones. */
    if (getpagesize() != PAGE || prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0)
        return NULL;
    /* A closed page on each side keeps it from merging with the program's mappings. */
    size_t bytes = PAGE + sizeof(struct image) + PAGE;
    char *memory = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    struct image *image = (struct image *)(memory + PAGE);
    if (mprotect(image, sizeof *image, PROT_READ | PROT_WRITE) == 0 && find_regions(image) &&
        (image->pagemap = open("/proc/self/pagemap", O_RDONLY)) >= 0)
        return image;
    munmap(memory, bytes);
    return NULL;
}

void *image_spare(struct image *image)
{
    return image->spare;
}

static long count_faults(void)
{
    struct rusage usage = {0};
    confinement_call(SYS_getrusage, RUSAGE_SELF, (long)&usage, 0, 0);
    return usage.ru_minflt + usage.ru_majflt;
}

static bool save(struct image *image, struct copy **copy, char *page)
{
    if (image->copy_count == COPY_LIMIT)
        return false;
    memcpy(image->contents[image->copy_count], page, PAGE);
    *copy = &image->copies[image->copy_count++];
    (*copy)->page = page;
    return true;
}

typedef bool page_visitor(struct image *image, struct copy **copy, char *page, uint64_t state);

/* Visits each page that is neither untouched nor a file's own. */
static bool survey(struct image *image, page_visitor *visit)
{
    struct copy **copy = image->copy_of;
    for (size_t i = 0; i < image->region_count; i++) {
        struct region region = image->regions[i];
        long bytes = (long)(region.pages * sizeof *image->states);
        long offset = (long)((uintptr_t)region.start / PAGE * sizeof *image->states);
        if (confinement_call(SYS_pread64, image->pagemap, (long)image->states, bytes, offset) !=
            bytes)
            return false;
        for (size_t page = 0; page < region.pages; page++, copy++) {
            uint64_t state = image->states[page];
            if (state & (PAGE_PRESENT | PAGE_SWAPPED) && !(state & PAGE_OF_FILE) &&
                !visit(image, copy, region.start + page * PAGE, state))
                return false;
        }
    }
    return true;
}

static bool save_page(struct image *image, struct copy **copy, char *page, uint64_t state)
{
    return save(image, copy, page);
}

bool image_take(struct image *image)
{
    image->heap_end = sbrk(0);
    return count_faults() > 0 && survey(image, save_page) && image->copy_count > 0;
}

/* A page without a copy was untouched, and is so again once the system has dropped it. */
static bool note_page(struct image *image, struct copy **copy, char *page, uint64_t state)
{
    if (!(state & (PAGE_EXCLUSIVE | PAGE_SWAPPED)))
        return true;
    if (!*copy && (confinement_call(SYS_madvise, (long)page, PAGE, MADV_DONTNEED, 0) != 0 ||
                   !save(image, copy, page)))
        return false;
    (*copy)->may_differ = true;
    return true;
}

static bool has_outgrown_stack(const struct image *image)
{
    return msync(image->stack_floor - PAGE, PAGE, MS_ASYNC) == 0;
}

bool image_restore(struct image *image)
{
    if (syscall(SYS_brk, image->heap_end) != (long)image->heap_end)
        return false;
    long faults = count_faults();
    if (faults != image->faults && (has_outgrown_stack(image) || !survey(image, note_page)))
        return false;
    image->faults = faults;
    for (size_t i = 0; i < image->copy_count; i++)
        if (image->copies[i].may_differ)
            memcpy(image->copies[i].page, image->contents[i], PAGE);
    return true;
}
