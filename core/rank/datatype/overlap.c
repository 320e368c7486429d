/* overlap.c: whether a buffer names some byte twice.
 * The shape of the datatype settles nearly every case; the runs are sorted only for the rest. */
#include "core/rank/datatype/runs.h"
#include "core/rank/datatype/typemap.h"

#include <stdlib.h>

enum { MOST_AXES = 64 }; /* each at least doubles a size that fits in 63 bits */

/* Something is repeated `count` times, `step` bytes apart. */
struct axis {
    int64_t step, count;
};

static int by_step(const void *a, const void *b)
{
    int64_t left = ((const struct axis *)a)->step, right = ((const struct axis *)b)->step;
    return (left > right) - (left < right);
}

/* Frees the spans. */
static bool spans_overlap(struct runs spans)
{
    bool overlap = runs_sort(&spans);
    free(spans.items);
    return overlap;
}

static bool runs_overlap(struct buffer buffer)
{
    /* Elements further apart than one is long cannot meet, and all that are closer lie alike. */
    if (buffer.type->extent != 0)
        buffer.count =
            smaller(buffer.count, buffer.type->true_extent / llabs(buffer.type->extent) + 1);
    return spans_overlap(runs_of_buffer(buffer, 0, buffer_bytes(buffer)));
}

/* Whether no two blocks of a round reach into each other, and none overlaps itself. If so, sets
 * how many bytes the round reaches over. */
static bool blocks_lie_apart(const struct typemap *map, int64_t *reach)
{
    struct runs spans = {0};
    struct byte_span all = {INT64_MAX, INT64_MIN};
    bool apart = true;
    for (int64_t i = 0; i < map->block_count && apart; i++) {
        const struct type_block *block = &map->blocks[i];
        struct buffer buffer = {NULL, block->count, block->type};
        struct byte_span span = buffer_span(buffer);
        all.start = smaller(all.start, block->displacement + span.start);
        all.end = larger(all.end, block->displacement + span.end);
        runs_add(&spans,
                 (struct range){block->displacement + span.start, block->displacement + span.end});
        apart = !buffer_overlaps_itself(buffer);
    }
    *reach = all.end - all.start;
    return !spans_overlap(spans) && apart;
}

static size_t add_axis(struct axis *axes, size_t axis_count, int64_t step, int64_t count)
{
    if (count > 1)
        axes[axis_count++] = (struct axis){llabs(step), count};
    return axis_count;
}

/* Nested vectors are a grid. It cannot overlap if each axis steps over all the finer ones, in
 * whatever order they were nested: this is what clears the columns of a matrix. */
static bool grid_lies_apart(struct buffer buffer)
{
    struct axis axes[MOST_AXES];
    size_t count = add_axis(axes, 0, buffer.type->extent, buffer.count);
    const struct datatype *type = buffer.type;
    for (; type->map->block_count == 1; type = type->map->blocks->type) {
        const struct type_block *block = type->map->blocks;
        count = add_axis(axes, count, type->map->stride, type->map->rounds);
        count = add_axis(axes, count, block->type->extent, block->count);
    }
    count = add_axis(axes, count, type->map->stride, type->map->rounds);

    int64_t reach = type->size;
    if (type->map->block_count > 0 && !blocks_lie_apart(type->map, &reach))
        return false;
    qsort(axes, count, sizeof *axes, by_step);
    for (size_t i = 0; i < count; i++) {
        if (axes[i].step < reach)
            return false;
        reach += (axes[i].count - 1) * axes[i].step;
    }
    return true;
}

bool buffer_overlaps_itself(struct buffer buffer)
{
    const struct datatype *type = buffer.type;
    struct typemap *map = type->map;
    if (type->dense)
        return false;
    buffer.address = NULL;
    if (llabs(type->extent) >= type->true_extent)
        buffer.count = smaller(buffer.count, 1);
    if (buffer.count <= map->apart_count)
        return false;
    if (map->overlapping_count > 0 && buffer.count >= map->overlapping_count)
        return true;

    struct byte_span span = buffer_span(buffer);
    bool overlaps = buffer_bytes(buffer) > span.end - span.start ||
                    (!grid_lies_apart(buffer) && runs_overlap(buffer));
    *(overlaps ? &map->overlapping_count : &map->apart_count) = buffer.count;
    return overlaps;
}
