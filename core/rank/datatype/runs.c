#include "core/rank/datatype/runs.h"

#include "core/rank/call/memory.h"
#include "core/rank/datatype/typemap.h"

#include <stdlib.h>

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

static int by_start(const void *a, const void *b)
{
    intptr_t left = ((const struct range *)a)->start, right = ((const struct range *)b)->start;
    return (left > right) - (left < right);
}

bool runs_sort(struct runs *runs)
{
    struct range *items = runs->items;
    size_t ascending = 1, last = 0;
    while (ascending < runs->count && items[ascending - 1].start <= items[ascending].start)
        ascending++;
    if (ascending < runs->count)
        qsort(items, runs->count, sizeof *items, by_start);
    bool met = false;
    for (size_t i = 1; i < runs->count; i++) {
        met |= items[i].start < items[last].end;
        if (items[i].start <= items[last].end)
            items[last] = ranges_joined(items[last], items[i]);
        else
            items[++last] = items[i];
    }
    runs->count = runs->count > 0 ? last + 1 : 0;
    return met;
}

struct sorted_runs *sorted_runs_of(struct buffer buffer)
{
    struct sorted_runs **kept = &buffer.type->map->sorted;
    if (!*kept || (*kept)->count != buffer.count) {
        buffer.address = NULL;
        struct runs runs = runs_of_buffer(buffer, 0, buffer_bytes(buffer));
        runs_sort(&runs);
        runs.items = memory_resize(runs.items, runs.count, sizeof *runs.items);
        sorted_runs_release(*kept);
        *kept = memory_new(1, sizeof **kept);
        **kept = (struct sorted_runs){1, buffer.count, stripes_of(runs.items, runs.count)};
    }
    (*kept)->references++;
    return *kept;
}

void sorted_runs_release(struct sorted_runs *sorted)
{
    if (!sorted || --sorted->references > 0)
        return;
    free((void *)sorted->stripes.runs);
    free(sorted);
}
