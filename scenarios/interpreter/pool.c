#include "scenarios/interpreter/pool.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { GRAIN_BYTES = 16, SMALL_BYTES = 1024, SLAB_BYTES = 4096 };

struct spare {
    struct spare *next;
};

static struct spare *spares[SMALL_BYTES / GRAIN_BYTES + 1]; /* by their size in grains */

static size_t grains_of(size_t bytes)
{
    return (bytes + GRAIN_BYTES - 1) / GRAIN_BYTES;
}

static void release(void *block, size_t bytes)
{
    struct spare *spare = block;
    if (bytes > SMALL_BYTES)
        free(block);
    else
        LL_PREPEND(spares[grains_of(bytes)], spare);
}

static void *obtain(size_t bytes)
{
    if (bytes > SMALL_BYTES)
        return malloc(bytes);
    size_t grains = grains_of(bytes), step = grains * GRAIN_BYTES;
    char *slab = spares[grains] ? NULL : malloc(SLAB_BYTES);
    for (size_t at = 0; slab && at + step <= SLAB_BYTES; at += step)
        release(slab + at, step);
    struct spare *spare = spares[grains];
    if (spare)
        spares[grains] = spare->next;
    return spare; // NOLINT(clang-analyzer-unix.Malloc): slabs last as long as the process
}

void *pool_allocate(void *unused, void *block, size_t old_bytes, size_t new_bytes)
{
    if (block && old_bytes > SMALL_BYTES && new_bytes > SMALL_BYTES)
        return realloc(block, new_bytes);
    void *fresh = new_bytes > 0 ? obtain(new_bytes) : NULL;
    if (block && fresh)
        memcpy(fresh, block, old_bytes < new_bytes ? old_bytes : new_bytes);
    if (block && (fresh || new_bytes == 0))
        release(block, old_bytes);
    return fresh;
}

static int compare_addresses(const struct spare *a, const struct spare *b)
{
    return (a > b) - (a < b);
}

void pool_tidy(void)
{
    for (size_t grains = 1; grains <= grains_of(SMALL_BYTES); grains++) {
        LL_SORT(spares[grains], compare_addresses);
        for (struct spare *spare = spares[grains]; spare; spare = spare->next)
            memset(spare + 1, 0, grains * GRAIN_BYTES - sizeof *spare);
    }
}
