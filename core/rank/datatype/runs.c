#include "core/rank/datatype/runs.h"

#include "core/rank/memory.h"

void runs_add(struct runs *runs, struct range range)
{
    if (runs->count == runs->capacity) {
        runs->capacity = 4 * runs->capacity + 1;
        runs->items = memory_resize(runs->items, runs->capacity, sizeof *runs->items);
    }
    runs->items[runs->count++] = range;
}

static bool add_visited(void *runs, intptr_t address, int64_t bytes)
{
    runs_add(runs, (struct range){address, address + bytes});
    return true;
}

struct runs runs_of_buffer(struct buffer buffer, int64_t skip, int64_t bytes)
{
    struct runs runs = {0};
    buffer_visit(buffer, skip, bytes, add_visited, &runs);
    return runs;
}
