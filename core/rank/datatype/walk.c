/* walk.c: goes through the bytes behind a part of a packed stream, to copy or to visit them.
 * It seeks by division and binary search, and copies whole rounds in tight loops. */
#include "core/rank/datatype/typemap.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum action { PACK, UNPACK, VISIT };

struct typemap_walk {
    enum action action;
    char *stream;

    run_visitor *visit;
    typed_run_visitor *visit_typed;
    void *context;
    bool stopped;
    uint32_t basic; /* of the bytes being walked, if the visitor asks for it */
    struct {
        intptr_t address;
        int64_t bytes;
        uint32_t basic;
    } held; /* kept from the visitor, since the next run may continue it */
};

/* A part of a packed stream. */
struct stream_range {
    int64_t skip, bytes;
};

/* Like units (elements or rounds) of `size` packed bytes, that lie `stride` apart in memory. */
struct series {
    intptr_t address;
    int64_t stride, size;
};

static void release_held(struct typemap_walk *walk)
{
    if (walk->held.bytes == 0 || walk->stopped)
        return;
    walk->stopped = walk->visit ? !walk->visit(walk->context, walk->held.address, walk->held.bytes)
                                : !walk->visit_typed(walk->context, walk->held.address,
                                                     walk->held.bytes, walk->held.basic);
}

static void visit_run(struct typemap_walk *walk, intptr_t address, int64_t bytes)
{
    if (address == walk->held.address + walk->held.bytes && walk->basic == walk->held.basic) {
        walk->held.bytes += bytes;
        return;
    }
    release_held(walk);
    walk->held.address = address;
    walk->held.bytes = bytes;
    walk->held.basic = walk->basic;
}

/* Two moves of `width`, which may overlap, cover any size up to twice that. */
ALWAYS_INLINE void copy_ends(char *to, const char *from, int64_t bytes, int64_t width)
{
    memcpy(to, from, (size_t)width);
    if (bytes > width)
        memcpy(to + bytes - width, from + bytes - width, (size_t)width);
}

/* Most runs are a few words, for which a call of memcpy costs more than the copy. */
ALWAYS_INLINE void copy(char *to, const char *from, int64_t bytes)
{
    if (bytes > 32)
        memcpy(to, from, (size_t)bytes);
    else if (bytes >= 16)
        copy_ends(to, from, bytes, 16);
    else if (bytes >= 8)
        copy_ends(to, from, bytes, 8);
    else if (bytes >= 4)
        copy_ends(to, from, bytes, 4);
    else if (bytes >= 2)
        copy_ends(to, from, bytes, 2);
    else
        *to = *from;
}

ALWAYS_INLINE char *memory_at(intptr_t address)
{
    return (char *)address; /* NOLINT(performance-no-int-to-ptr): MPI_BOTTOM makes them numbers */
}

/* Returns where the stream goes on. */
ALWAYS_INLINE char *move(enum action action, char *stream, intptr_t address, int64_t bytes)
{
    if (action == PACK)
        copy(stream, memory_at(address), bytes);
    else
        copy(memory_at(address), stream, bytes);
    return stream + bytes;
}

static void take_run(struct typemap_walk *walk, intptr_t address, int64_t bytes)
{
    if (walk->action == VISIT)
        visit_run(walk, address, bytes);
    else
        walk->stream = move(walk->action, walk->stream, address, bytes);
}

ALWAYS_INLINE char *move_strided(enum action action, char *stream, struct series series,
                                 int64_t count, int64_t bytes)
{
    for (int64_t i = 0; i < count; i++)
        stream = move(action, stream, series.address + i * series.stride, bytes);
    return stream;
}

/* Moves `count` units of these runs. The common sizes each get a loop of their own. */
ALWAYS_INLINE char *move_units(enum action action, char *stream, struct series series,
                               int64_t count, const struct byte_run *runs, int64_t run_count)
{
    if (run_count == 1) {
        series.address += runs->displacement;
        switch (runs->bytes) {
        case 4:
            return move_strided(action, stream, series, count, 4);
        case 8:
            return move_strided(action, stream, series, count, 8);
        case 16:
            return move_strided(action, stream, series, count, 16);
        default:
            return move_strided(action, stream, series, count, runs->bytes);
        }
    }
    for (int64_t i = 0; i < count; i++, series.address += series.stride)
        for (const struct byte_run *run = runs; run < runs + run_count; run++)
            stream = move(action, stream, series.address + run->displacement, run->bytes);
    return stream;
}

static void take_units(struct typemap_walk *walk, struct series series, int64_t count,
                       const struct byte_run *runs, int64_t run_count)
{
    if (walk->action == PACK) {
        walk->stream = move_units(PACK, walk->stream, series, count, runs, run_count);
    } else if (walk->action == UNPACK) {
        walk->stream = move_units(UNPACK, walk->stream, series, count, runs, run_count);
    } else {
        for (int64_t i = 0; i < count && !walk->stopped; i++, series.address += series.stride)
            for (int64_t r = 0; r < run_count && !walk->stopped; r++)
                visit_run(walk, series.address + runs[r].displacement, runs[r].bytes);
    }
}

static int64_t run_at(const struct typemap *map, int64_t position)
{
    return typemap_search(map->runs, map->run_count, sizeof *map->runs, position);
}

/* A part of the unit at `address`, which may begin and end inside runs. */
static void take_part(struct typemap_walk *walk, const struct typemap *map, intptr_t address,
                      struct stream_range range)
{
    int64_t end = range.skip + range.bytes;
    const struct byte_run *first = &map->runs[run_at(map, range.skip)];
    const struct byte_run *last = &map->runs[run_at(map, end - 1)];
    int64_t into = range.skip - first->position;

    take_run(walk, address + first->displacement + into, smaller(first->bytes - into, range.bytes));
    if (last == first)
        return;
    take_units(walk, (struct series){address}, 1, first + 1, last - first - 1);
    take_run(walk, address + last->displacement, end - last->position);
}

/* Moves the series on to the unit in which the range begins, and returns its part of that. */
static struct stream_range first_part(struct series *series, struct stream_range range)
{
    if (range.skip >= series->size) {
        series->address += range.skip / series->size * series->stride;
        range.skip %= series->size;
    }
    return (struct stream_range){range.skip, smaller(range.bytes, series->size - range.skip)};
}

static void walk_flat(struct typemap_walk *walk, const struct typemap *map, struct series series,
                      struct stream_range range)
{
    if (map->run_count == 1 && series.stride == series.size) {
        take_run(walk, series.address + map->runs->displacement + range.skip, range.bytes);
        return;
    }
    struct stream_range head = first_part(&series, range);
    if (head.bytes < series.size) {
        take_part(walk, map, series.address, head);
        series.address += series.stride;
        range.bytes -= head.bytes;
    }
    int64_t whole = range.bytes / series.size, tail = range.bytes % series.size;
    take_units(walk, series, whole, map->runs, map->run_count);
    if (tail > 0)
        take_part(walk, map, series.address + whole * series.stride,
                  (struct stream_range){0, tail});
}

typedef void unit_walker(struct typemap_walk *walk, const struct typemap *map, intptr_t address,
                         struct stream_range range);

static void walk_series(struct typemap_walk *walk, const struct typemap *map, struct series series,
                        struct stream_range range, unit_walker *walk_unit)
{
    struct stream_range part = first_part(&series, range);
    while (range.bytes > 0 && !walk->stopped) {
        walk_unit(walk, map, series.address, part);
        series.address += series.stride;
        range.bytes -= part.bytes;
        part = (struct stream_range){0, smaller(range.bytes, series.size)};
    }
}

/* Runs do not tell basic types apart, so a typed walk may use them only if there is just one. */
static bool may_use_runs(struct typemap_walk *walk, const struct typemap *map)
{
    if (!walk->visit_typed)
        return true;
    walk->basic = map->sequence.only;
    return walk->basic != 0;
}

static void walk_elements(struct typemap_walk *walk, const struct datatype *type, intptr_t address,
                          struct stream_range range);

static void walk_round(struct typemap_walk *walk, const struct typemap *map, intptr_t address,
                       struct stream_range range)
{
    const struct type_block *block =
        &map->blocks[typemap_search(map->blocks, map->block_count, sizeof *block, range.skip)];
    for (int64_t into = range.skip - block->position; range.bytes > 0 && !walk->stopped; block++) {
        int64_t bytes = smaller(range.bytes, block->count * block->type->size - into);
        walk_elements(walk, block->type, address + block->displacement,
                      (struct stream_range){into, bytes});
        range.bytes -= bytes;
        into = 0;
    }
}

static void walk_element(struct typemap_walk *walk, const struct typemap *map, intptr_t address,
                         struct stream_range range)
{
    struct series rounds = {address, map->stride, map->round_size};
    if (map->flatness == FLAT_ROUND && may_use_runs(walk, map))
        walk_flat(walk, map, rounds, range);
    else
        walk_series(walk, map, rounds, range, walk_round);
}

static void walk_elements(struct typemap_walk *walk, const struct datatype *type, intptr_t address,
                          struct stream_range range)
{
    struct series elements = {address, type->extent, type->size};
    if (range.bytes <= 0)
        return;
    if (type->dense && may_use_runs(walk, type->map))
        take_run(walk, address + type->true_lb + range.skip, range.bytes);
    else if (type->map->flatness == FLAT_ELEMENT && may_use_runs(walk, type->map))
        walk_flat(walk, type->map, elements, range);
    else
        walk_series(walk, type->map, elements, range, walk_element);
}

static bool walk_buffer(struct typemap_walk *walk, struct buffer buffer, int64_t skip,
                        int64_t bytes)
{
    walk_elements(walk, buffer.type, (intptr_t)buffer.address, (struct stream_range){skip, bytes});
    release_held(walk);
    return !walk->stopped;
}

ALWAYS_INLINE void move_buffer(enum action action, struct buffer buffer, struct stream_range range,
                               char *stream)
{
    intptr_t start = (intptr_t)buffer.address + buffer.type->true_lb;
    if (buffer.type->dense && range.bytes > 0)
        move(action, stream, start + range.skip, range.bytes);
    else
        walk_buffer(&(struct typemap_walk){action, stream}, buffer, range.skip, range.bytes);
}

void buffer_pack(struct buffer buffer, int64_t skip, int64_t bytes, void *stream)
{
    move_buffer(PACK, buffer, (struct stream_range){skip, bytes}, stream);
}

void buffer_unpack(struct buffer buffer, int64_t skip, int64_t bytes, const void *stream)
{
    move_buffer(UNPACK, buffer, (struct stream_range){skip, bytes}, (char *)stream);
}

bool buffer_visit(struct buffer buffer, int64_t skip, int64_t bytes, run_visitor *visit,
                  void *context)
{
    struct typemap_walk walk = {VISIT, .visit = visit, .context = context};
    return walk_buffer(&walk, buffer, skip, bytes);
}

bool buffer_visit_typed(struct buffer buffer, int64_t skip, int64_t bytes, typed_run_visitor *visit,
                        void *context)
{
    struct typemap_walk walk = {VISIT, .visit_typed = visit, .context = context};
    return walk_buffer(&walk, buffer, skip, bytes);
}

struct byte_span buffer_span(struct buffer buffer)
{
    const struct datatype *type = buffer.type;
    if (buffer.count == 0 || type->size == 0)
        return (struct byte_span){0, 0};
    int64_t across = (buffer.count - 1) * type->extent;
    return (struct byte_span){type->true_lb + smaller(across, 0),
                              type->true_lb + type->true_extent + larger(across, 0)};
}
