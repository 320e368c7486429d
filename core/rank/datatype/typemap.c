#include "core/rank/datatype/typemap.h"

#include "core/rank/call/memory.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/datatype/runs.h"

#include <stdlib.h>

/* Room to multiply two 64-bit numbers, and see afterwards whether the result fits. */
typedef __int128 wide;

/* A list of runs may be this much longer than twice the list of blocks. */
enum { SPARE_RUNS = 32 };

struct bound {
    bool known;
    wide at;
};

struct measure {
    wide size;
    struct bound true_lb, true_ub, lb, ub;
};

struct type_with_map {
    struct datatype type;
    struct typemap map;
};

static bool fits(wide number)
{
    return number >= INT64_MIN && number <= INT64_MAX;
}

static void destroy(struct object *object)
{
    struct datatype *type = CONTAINER_OF(object, struct datatype, object);
    struct typemap *map = type->map;
    for (int64_t i = 0; i < map->block_count; i++)
        object_release(&map->blocks[i].type->object);
    recipe_release(type->recipe);
    sorted_runs_release(map->sorted);
    free(map->blocks);
    free(map->runs);
    free(map->prefixes);
    free(type);
}

static struct datatype *allocate(void)
{
    struct type_with_map *both = memory_new(1, sizeof *both);
    object_init(&both->type.object, OBJECT_DATATYPE, destroy);
    both->type.map = &both->map;
    both->map.alignment = 1;
    return &both->type;
}

struct datatype *typemap_basic(const struct basic *basic, int64_t size, int alignment)
{
    struct datatype *type = allocate();
    type->size = type->extent = type->true_extent = size;
    type->dense = true;
    type->basic = abi_value(basic->handle);
    type->map->sequence = sequence_of(type->basic, 1);
    type->map->external32_size = basic->external32_size;
    type->map->most_runs = 1;
    type->map->alignment = alignment;
    return type;
}

static void lower(struct bound *bound, wide at)
{
    if (!bound->known || at < bound->at)
        *bound = (struct bound){true, at};
}

static void raise_to(struct bound *bound, wide at)
{
    if (!bound->known || at > bound->at)
        *bound = (struct bound){true, at};
}

static bool measure_block(struct measure *measure, const struct type_block *block,
                          const struct typemap *map)
{
    const struct datatype *old = block->type;
    wide across = (wide)(block->count - 1) * old->extent;
    wide down = (wide)(map->rounds - 1) * map->stride;
    wide size = (wide)block->count * old->size;
    if (!fits(across) || !fits(down) || !fits(size))
        return false;

    wide lowest = block->displacement + (across < 0 ? across : 0) + (down < 0 ? down : 0);
    wide highest = block->displacement + (across > 0 ? across : 0) + (down > 0 ? down : 0);
    if (size > 0) {
        lower(&measure->true_lb, lowest + old->true_lb);
        raise_to(&measure->true_ub, highest + old->true_lb + old->true_extent);
    }
    if (old->map->marked_lb)
        lower(&measure->lb, lowest + old->lb);
    if (old->map->marked_ub)
        raise_to(&measure->ub, highest + old->lb + old->extent);
    measure->size += size * map->rounds;
    return fits(measure->size);
}

/* Markers decide the bounds. Without them the data does, padded to its alignment (5.1.6). */
static bool set_bounds(struct datatype *type, const struct measure *measure)
{
    struct bound true_lb = measure->true_lb, true_ub = measure->true_ub;
    wide lb = measure->lb.known ? measure->lb.at : true_lb.known ? true_lb.at : measure->ub.at;
    wide extent = (measure->ub.known ? measure->ub.at : true_ub.known ? true_ub.at : lb) - lb;
    int alignment = type->map->alignment;
    if (!measure->ub.known)
        extent += (alignment - extent % alignment) % alignment;

    type->size = (int64_t)measure->size;
    type->lb = (int64_t)lb;
    type->extent = (int64_t)extent;
    type->true_lb = (int64_t)true_lb.at;
    type->true_extent = (int64_t)(true_ub.at - true_lb.at);
    type->map->marked_lb = measure->lb.known;
    type->map->marked_ub = measure->ub.known;
    return fits(lb) && fits(extent) && fits(lb + extent) && fits(true_lb.at) && fits(true_ub.at) &&
           fits(true_ub.at - true_lb.at);
}

static void keep_block(struct datatype *type, struct type_block block)
{
    struct typemap *map = type->map;
    const struct datatype *old = block.type;
    type->basic = map->block_count == 0 || type->basic == old->basic ? old->basic : 0;
    map->alignment = (int)larger(map->alignment, old->map->alignment);
    map->external32_size += map->rounds * block.count * old->map->external32_size;
    block.position = map->round_size;
    map->round_size += block.count * old->size;
    object_retain(&block.type->object);
    map->blocks[map->block_count++] = block;
}

static bool take_blocks(struct datatype *type, int64_t block_count)
{
    struct typemap *map = type->map;
    struct measure measure = {0};
    for (int64_t i = 0; i < block_count; i++) {
        struct type_block block = map->blocks[i];
        map->depth = (int)larger(map->depth, block.type->map->depth + 1);
        if (map->block_count == 0)
            type->basic = block.type->basic;
        if (block.count == 0 || map->rounds == 0)
            continue;
        if (!measure_block(&measure, &block, map))
            return false;
        if (block.type->size > 0)
            keep_block(type, block);
    }
    if (map->depth > DATATYPE_DEPTH_LIMIT)
        call_unsupported("a datatype nested more than 2000 levels deep");
    return set_bounds(type, &measure);
}

static struct sequence block_sequence(const struct type_block *block)
{
    return sequence_repeat(block->type->map->sequence, block->count);
}

static void sum_up_types(struct typemap *map)
{
    struct sequence round = {0};
    for (int64_t i = 0; i < map->block_count; i++)
        round = sequence_join(round, block_sequence(&map->blocks[i]));
    map->sequence = sequence_repeat(round, map->rounds);
    if (round.only || round.length == 0)
        return;

    map->prefixes = memory_new((size_t)map->block_count + 1, sizeof *map->prefixes);
    for (int64_t i = 0; i < map->block_count; i++)
        map->prefixes[i + 1] = sequence_join(map->prefixes[i], block_sequence(&map->blocks[i]));
}

static bool append_run(void *context, intptr_t address, int64_t bytes)
{
    struct typemap *map = context;
    struct byte_run *last = map->run_count > 0 ? &map->runs[map->run_count - 1] : NULL;
    if (last && last->displacement + last->bytes == address)
        last->bytes += bytes;
    else
        map->runs[map->run_count++] =
            (struct byte_run){last ? last->position + last->bytes : 0, address, bytes};
    return true;
}

static void list_runs(struct datatype *type, int64_t bytes, int64_t most, enum flatness flatness)
{
    struct typemap *map = type->map;
    struct typemap listed = {.runs = memory_new((size_t)most, sizeof *listed.runs)};
    buffer_visit((struct buffer){NULL, 1, type}, 0, bytes, append_run, &listed);
    free(map->runs);
    map->runs = memory_resize(listed.runs, (size_t)listed.run_count, sizeof *listed.runs);
    map->run_count = listed.run_count;
    map->flatness = flatness;
}

/* Lists the runs of a round, and then of a whole element, as far as those are few. */
static void flatten(struct datatype *type)
{
    struct typemap *map = type->map;
    int64_t round_runs = 0;
    for (int64_t i = 0; i < map->block_count; i++) {
        const struct type_block *block = &map->blocks[i];
        round_runs += block->type->dense ? 1 : block->count * block->type->map->most_runs;
    }
    map->most_runs = map->rounds * round_runs;
    if (round_runs == 0 || round_runs > 2 * map->block_count + SPARE_RUNS)
        return;

    list_runs(type, map->round_size, round_runs, map->rounds == 1 ? FLAT_ELEMENT : FLAT_ROUND);
    bool seamless = map->run_count == 1 && map->stride == map->round_size;
    map->most_runs = seamless ? 1 : map->rounds * map->run_count;
    if (map->flatness == FLAT_ROUND && map->most_runs <= SPARE_RUNS)
        list_runs(type, type->size, map->most_runs, FLAT_ELEMENT);
}

static void set_density(struct datatype *type)
{
    type->dense = type->size == 0 || (type->map->most_runs == 1 && type->extent == type->size);
}

struct datatype *typemap_new(struct type_block *blocks, int64_t block_count, int64_t rounds,
                             int64_t stride)
{
    struct datatype *type = allocate();
    type->map->blocks = blocks;
    type->map->rounds = rounds;
    type->map->stride = stride;
    if (!take_blocks(type, block_count)) {
        object_release(&type->object);
        return NULL;
    }
    sum_up_types(type->map);
    flatten(type);
    set_density(type);
    return type;
}

struct datatype *typemap_vector(struct type_block block, int64_t rounds, int64_t stride)
{
    return typemap_new(memory_copy(&block, 1, sizeof block), 1, rounds, stride);
}

struct datatype *typemap_mark(struct datatype *type, int64_t lb, int64_t extent)
{
    if (!type)
        return NULL;
    if (!fits((wide)lb + extent)) {
        object_release(&type->object);
        return NULL;
    }
    type->lb = lb;
    type->extent = extent;
    type->map->marked_lb = type->map->marked_ub = true;
    set_density(type);
    return type;
}

int64_t typemap_search(const void *items, int64_t count, size_t size, int64_t position)
{
    int64_t low = 0, high = position > 0 ? count : 1;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        if (*(const int64_t *)((const char *)items + (size_t)middle * size) <= position)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct sequence typemap_prefix(const struct datatype *type, int64_t bytes, bool *cut)
{
    struct sequence prefix = {0};
    *cut = false;
    while (bytes > 0 && type->size > 0) {
        const struct typemap *map = type->map;
        if (map->sequence.only) {
            int64_t size = type->size / map->sequence.length;
            *cut = bytes % size != 0;
            return sequence_join(prefix, sequence_of(map->sequence.only, bytes / size + *cut));
        }
        struct sequence round = map->prefixes[map->block_count];
        prefix = sequence_join(prefix, sequence_repeat(round, bytes / map->round_size));
        bytes %= map->round_size;

        int64_t index = typemap_search(map->blocks, map->block_count, sizeof *map->blocks, bytes);
        prefix = sequence_join(prefix, map->prefixes[index]);
        bytes -= map->blocks[index].position;
        type = map->blocks[index].type;
    }
    return prefix;
}

/* The size of the first `count` basic types of one element. */
static int64_t bytes_of_first(const struct datatype *type, int64_t count)
{
    int64_t low = 0, high = type->size;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        bool cut;
        if (typemap_prefix(type, middle, &cut).length <= count)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool typemap_bytes_of(const struct datatype *type, int64_t count, int64_t *bytes)
{
    int64_t each = type->map->sequence.length;
    wide total =
        each > 0 ? (wide)(count / each) * type->size + bytes_of_first(type, count % each) : 0;
    *bytes = (int64_t)total;
    return fits(total);
}

struct signature datatype_signature(const struct datatype *type, int64_t bytes)
{
    if (type->map->sequence.only && bytes > 0)
        return signature_of_basic(type->map->sequence.only);
    bool cut;
    return sequence_signature(typemap_prefix(type, bytes, &cut));
}

bool datatype_is_cut(const struct datatype *type, int64_t bytes)
{
    bool cut;
    typemap_prefix(type, bytes, &cut);
    return cut;
}

bool buffer_is_measurable(struct buffer buffer)
{
    const struct datatype *type = buffer.type;
    wide across = (wide)larger(buffer.count - 1, 0) * type->extent;
    wide reach = (across < 0 ? -across : across) + type->true_extent;
    return fits((wide)buffer.count * type->size) && fits(type->true_lb + reach) &&
           fits(type->true_lb - reach + type->true_extent) && fits(reach);
}
