#include "core/world/access/access_map.h"

#include <string.h>

enum { BLOCK_EXTENTS = 128 };

static struct extent_block *block_of(struct interval *interval)
{
    return interval ? CONTAINER_OF(interval, struct extent_block, in_map) : NULL;
}

static void enter(struct extent_block *block, struct range bounds)
{
    block->in_map.range = block->in_index.range = bounds;
    intervals_add(&block->map->blocks, &block->in_map);
    intervals_add(block->map->index, &block->in_index);
}

static void leave(struct extent_block *block)
{
    intervals_remove(&block->map->blocks, &block->in_map);
    intervals_remove(block->map->index, &block->in_index);
}

static void set_bounds(struct extent_block *block, struct range bounds)
{
    if (bounds.start == block->in_map.range.start && bounds.end == block->in_map.range.end)
        return;
    leave(block);
    enter(block, bounds);
}

static struct range tight_bounds(const struct extent_block *block)
{
    return (struct range){block->extents->range.start, block->extents[block->count - 1].range.end};
}

static struct extent_block *block_new(struct access_map *map, struct range bounds)
{
    struct extent_block *block = g_new0(struct extent_block, 1);
    block->map = map;
    enter(block, bounds);
    return block;
}

static void block_free(struct extent_block *block)
{
    leave(block);
    if (block->map->latest == block)
        block->map->latest = NULL;
    for (int i = 0; i < block->count; i++)
        access_release(block->extents[i].access);
    g_clear_pointer(&block->ordered_for, g_hash_table_unref);
    g_free(block->extents);
    g_free(block);
}

int extent_block_search(const struct extent_block *block, intptr_t address)
{
    int low = 0, high = block->count;
    if (high > 0 && block->extents[high - 1].range.end <= address)
        return high;
    while (low < high) {
        int middle = (low + high) / 2;
        if (block->extents[middle].range.end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void extent_block_split(struct extent_block *block)
{
    int moved = block->count / 2;
    block->count -= moved;
    block->misses = 0;
    set_bounds(block, tight_bounds(block));
    if (moved == 0)
        return;
    const struct extent *upper = block->extents + block->count;
    struct extent_block *other =
        block_new(block->map, (struct range){upper->range.start, upper[moved - 1].range.end});
    other->extents = g_memdup2(upper, moved * sizeof *upper);
    other->count = other->capacity = moved;
    block->capacity = block->count;
    block->extents = g_renew(struct extent, block->extents, block->capacity);
}

/* What takes the place of some neighbouring extents. */
struct replacement {
    struct extent extents[3];
    int count;
};

static void append(struct replacement *replacement, struct range range, struct data_access *access)
{
    if (!access || range.start >= range.end)
        return;
    struct extent *last = replacement->count ? &replacement->extents[replacement->count - 1] : NULL;
    if (last && last->access == access && last->range.end == range.start)
        last->range.end = range.end;
    else
        replacement->extents[replacement->count++] = (struct extent){range, access_retain(access)};
}

/* Turns the extents from `first` to `end` into `wanted` places, for the caller to fill. */
static void make_room(struct extent_block *block, int first, int end, int wanted)
{
    int count = block->count - (end - first) + wanted;
    if (count > block->capacity) {
        block->capacity = MAX(count, MIN(2 * block->capacity, BLOCK_EXTENTS));
        block->extents = g_renew(struct extent, block->extents, block->capacity);
    }
    if (first + wanted != end)
        memmove(block->extents + first + wanted, block->extents + end,
                (block->count - end) * sizeof *block->extents);
    block->count = count;
    block->misses = 0;
    g_clear_pointer(&block->ordered_for, g_hash_table_unref);
}

/* Gives the range to the access, or to none. An extent that it touches may join it. */
static void assign(struct extent_block *block, struct range range, struct data_access *access)
{
    const struct extent *extents = block->extents;
    int first = extent_block_search(block, range.start), end = first;
    while (end < block->count && extents[end].range.start <= range.end)
        end++;
    first -= first > 0 && extents[first - 1].range.end == range.start;

    struct replacement replacement = {0};
    if (first < end)
        append(&replacement, (struct range){extents[first].range.start, range.start},
               extents[first].access);
    append(&replacement, range, access);
    if (first < end)
        append(&replacement, (struct range){range.end, extents[end - 1].range.end},
               extents[end - 1].access);
    for (int i = first; i < end; i++)
        access_release(extents[i].access);
    make_room(block, first, end, replacement.count);
    for (int i = 0; i < replacement.count; i++)
        block->extents[first + i] = replacement.extents[i];
}

/* Afterwards, bounds that still meet the range hold all of it. */
void access_map_erase(struct access_map *map, struct range range)
{
    struct range rest = range;
    for (struct extent_block *block;
         rest.start < rest.end && (block = block_of(intervals_find(&map->blocks, rest)));) {
        rest.start = block->in_map.range.end;
        assign(block, range, NULL);
        if (block->count == 0)
            block_free(block);
        else if (block->count > BLOCK_EXTENTS)
            extent_block_split(block);
        else if (!range_covers(block->in_map.range, range))
            set_bounds(block, tight_bounds(block));
    }
}

/* The bounds, doubled towards the limit so that a loop seldom has to move them. */
static struct range with_room(struct range bounds, intptr_t limit)
{
    uintptr_t start = bounds.start, end = bounds.end;
    if (limit >= bounds.end)
        bounds.end = (intptr_t)(end + MIN(end - start, limit - end));
    else
        bounds.start = (intptr_t)(start - MIN(end - start, start - limit));
    return bounds;
}

/* A block whose bounds hold the range, of which no other block has a byte. */
static struct extent_block *block_for(struct access_map *map, struct range range)
{
    struct extent_block *above =
        block_of(intervals_find(&map->blocks, (struct range){range.start, INTPTR_MAX}));
    if (above && range_covers(above->in_map.range, range))
        return above;
    if (above && ranges_meet(above->in_map.range, range)) {
        access_map_erase(map, range);
        return block_for(map, range);
    }
    struct extent_block *below = block_of(intervals_last_before(&map->blocks, range.start));
    if (below && below->count < BLOCK_EXTENTS) {
        set_bounds(below, with_room(ranges_joined(below->in_map.range, range),
                                    above ? above->in_map.range.start : INTPTR_MAX));
        return below;
    }
    if (above && above->count < BLOCK_EXTENTS) {
        set_bounds(above, with_room(ranges_joined(above->in_map.range, range),
                                    below ? below->in_map.range.end : INTPTR_MIN));
        return above;
    }
    return block_new(map, range);
}

void access_map_set(struct access_map *map, struct range range, struct data_access *access)
{
    if (!map->latest || !range_covers(map->latest->in_map.range, range))
        map->latest = block_for(map, range);
    assign(map->latest, range, access);
    if (map->latest->count > BLOCK_EXTENTS)
        extent_block_split(map->latest);
}

/* How many of the first runs ascend with gaps between them, ACCESS_MAP_BATCH at most. */
static size_t batch_length(const struct range *runs, size_t count)
{
    size_t length = 1;
    while (length < MIN(count, ACCESS_MAP_BATCH) && runs[length].start > runs[length - 1].end)
        length++;
    return length;
}

/* Whether the run meets the extent, or could join it. */
static bool is_in_way(const struct extent *extent, struct range run,
                      const struct data_access *access)
{
    return extent->access == access
               ? extent->range.start <= run.end && run.start <= extent->range.end
               : ranges_meet(extent->range, run);
}

/* Merges those of a batch into the block that fall into its gaps, and returns how many. */
static size_t weave(struct extent_block *block, const struct range *runs, size_t count,
                    struct data_access *access)
{
    struct extent woven[BLOCK_EXTENTS + ACCESS_MAP_BATCH];
    const struct extent *extents = block->extents;
    int first = extent_block_search(block, runs->start), end = first, length = 0;
    size_t done = 0;
    for (; done < count && range_covers(block->in_map.range, runs[done]); done++) {
        while (end < block->count && extents[end].range.end <= runs[done].start)
            woven[length++] = extents[end++];
        if ((end > 0 && is_in_way(&extents[end - 1], runs[done], access)) ||
            (end < block->count && is_in_way(&extents[end], runs[done], access)))
            break;
        woven[length++] = (struct extent){runs[done], access_retain(access)};
    }
    if (done == 0)
        return 0;
    make_room(block, first, end, length);
    memcpy(block->extents + first, woven, length * sizeof *woven);
    if (block->count > BLOCK_EXTENTS)
        extent_block_split(block);
    return done;
}

void access_map_set_all(struct access_map *map, const struct range *runs, size_t count,
                        struct data_access *access)
{
    for (size_t done = 0, end = 0; done < count;) {
        if (done == end) {
            end += batch_length(runs + done, count - done);
            struct range bounds = {runs[done].start, runs[end - 1].end};
            if (end - done == ACCESS_MAP_BATCH && !intervals_find(&map->blocks, bounds))
                map->latest = block_new(map, bounds);
        }
        size_t woven =
            map->latest && end - done > 1 ? weave(map->latest, runs + done, end - done, access) : 0;
        if (woven == 0)
            access_map_set(map, runs[done++], access);
        done += woven;
    }
}

struct batch {
    const struct range *runs, *end;
    int steps_left; /* after which a search for each run is the quicker */
};

static bool batch_misses(void *context, struct interval *interval)
{
    struct batch *batch = context;
    const struct extent_block *block = CONTAINER_OF(interval, struct extent_block, in_index);
    const struct range *run = batch->runs;
    int at = extent_block_search(block, run->start);
    while (--batch->steps_left > 0 && at < block->count && run < batch->end) {
        if (ranges_meet(block->extents[at].range, *run))
            return false;
        if (block->extents[at].range.start < run->start)
            at++;
        else
            run++;
    }
    return batch->steps_left > 0;
}

size_t access_maps_miss(const struct intervals *index, const struct range *runs, size_t count)
{
    enum { STEPS_PER_RUN = 16 };
    size_t length = batch_length(runs, count);
    struct batch batch = {runs, runs + length, (int)length * STEPS_PER_RUN};
    return length > 1 && intervals_visit(index, (struct range){runs->start, runs[length - 1].end},
                                         batch_misses, &batch)
               ? length
               : 0;
}

void access_map_clear(struct access_map *map)
{
    while (map->blocks.root)
        block_free(block_of(map->blocks.root));
}
