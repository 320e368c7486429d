#include "core/rank/collective/side.h"

#include "core/rank/buffers/displacement.h"
#include "core/rank/buffers/storage.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/transport/late_read.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static struct amount amount_of(struct buffer buffer)
{
    int64_t bytes = buffer_bytes(buffer);
    return (struct amount){bytes, datatype_signature(buffer.type, bytes)};
}

/* MPI_BOTTOM may be a null pointer, so the sum is made on integers. */
static void *displaced(const void *address, int64_t bytes)
{
    return (void *)((uintptr_t)address + (uintptr_t)bytes);
}

void side_borrow_buffer(struct side *side, struct buffer buffer, int blocks)
{
    side->block = amount_of(buffer);
    side->whole = buffer;
    side->whole.count *= blocks;
    side->bytes = buffer_bytes(side->whole);
    object_retain(&buffer.type->object);
}

static int check_not_in_place(const struct layout *layout)
{
    if (layout->address == MPI_IN_PLACE)
        return call_fault(RULE_INVALID_IN_PLACE, .argument = layout->names->buffer);
    return MPI_SUCCESS;
}

static int resolve_buffer(const struct layout *layout, struct buffer *buffer)
{
    return check_buffer(buffer, layout->address, layout->count, layout->type, layout->names->count,
                        layout->names->type);
}

int side_set_regular(struct side *side, const struct layout *layout, int blocks)
{
    struct buffer buffer;
    int error = check_not_in_place(layout);
    if (error || (error = resolve_buffer(layout, &buffer)))
        return error;
    side_borrow_buffer(side, buffer, blocks);
    side->name = layout->names->buffer;
    side->only_region.buffer = side->whole;
    side->regions = &side->only_region;
    side->region_count = 1;
    return MPI_SUCCESS;
}

static struct kept_array keep(const char *name, struct numbers numbers, int length)
{
    size_t bytes = length * (numbers.wide ? sizeof(int64_t) : sizeof(int));
    return (struct kept_array){name, numbers.base, bytes, XXH3_64bits(numbers.base, bytes)};
}

void side_keep_counts(struct side *side, const char *name, struct numbers counts, int length)
{
    side->counts = keep(name, counts, length);
}

/* It does harm only if the collective is active, or is started again. */
static void note_release(void *context, const char *function)
{
    struct kept_array *array = context;
    array->released_by = function;
    array->released_at = call_site();
}

static void pin(struct kept_array *array, const char *role)
{
    intptr_t start = (intptr_t)array->base;
    array->pin = guard_pin((struct range){start, start + (intptr_t)array->bytes}, role);
    array->role = role;
    array->call = call_current()->info->name;
    guard_handle_release(array->pin, note_release, array);
}

void side_pin_arrays(struct side *side)
{
    pin(&side->counts, "array of counts");
    pin(&side->displacements, "array of displacements");
}

static void check_kept(struct kept_array *array, site_id given_at)
{
    if (array->bytes == 0)
        return;
    if (array->released_by) {
        call_fault_at(RULE_BUFFER_FREED, AT(.here = array->released_at, .owned = given_at),
                      .action = array->released_by, .role = array->role, .owner = array->call);
    } else if (guard_is_alive(array->pin)) {
        if (XXH3_64bits(array->base, array->bytes) == array->hash)
            return;
        call_fault_at(RULE_COLLECTIVE_ARRAY_CHANGED, AT(.here = given_at, .noticed = call_site()),
                      .argument = array->name);
    }
    array->bytes = 0;
}

void side_check_arrays(struct side *side, site_id given_at)
{
    check_kept(&side->counts, given_at);
    check_kept(&side->displacements, given_at);
}

/* Checks what all blocks have in common, and gives their datatype if they share one. */
static int check_layout(const struct layout *layout, int length, struct buffer *common)
{
    const struct side_names *names = layout->names;
    int error = check_not_in_place(layout);
    if (error || !layout->varies)
        return error ? error : resolve_buffer(layout, common);
    if ((error = check_numbers(layout->counts, length, names->count)) ||
        (error = check_numbers(layout->displacements, length, names->displacements)))
        return error;
    if (layout->typed)
        return check_array(layout->types, length, names->type);
    /* resolve_buffer lets a null datatype pass, since it sees no count. */
    for (int i = 0; layout->type == MPI_DATATYPE_NULL && i < length; i++)
        if (numbers_at(layout->counts, i) > 0)
            return check_committed(layout->type, names->type, &common->type);
    return resolve_buffer(layout, common);
}

/* An empty block of a w-collective may have any datatype, and is given none. */
static int resolve_block(const struct layout *layout, int index, struct buffer *block)
{
    if (!layout->varies) {
        block->address = displaced(layout->address, index * block->count * block->type->extent);
        return MPI_SUCCESS;
    }
    block->count = numbers_at(layout->counts, index);
    int error = check_count(block->count, layout->names->count);
    if (error || block->count == 0)
        return error;
    if (layout->typed &&
        (error = check_committed(layout->types[index], layout->names->type, &block->type)))
        return error;
    int64_t unit = layout->typed ? 1 : block->type->extent;
    int64_t displacement = numbers_at(layout->displacements, index);
    block->address = displaced(layout->address, displacement * unit);
    return displacement_check_block(layout->address, *block, layout->names->buffer,
                                    layout->names->displacements, index, displacement);
}

struct extreme_block {
    int64_t offset;
    int index;
    struct datatype *type;
};

/* The base shows which object is meant only if some displacement is 0: a program may have moved it
 * to make up for displacements that count from elsewhere. The two outermost blocks stand for all.
 */
static int check_extremes(const struct side *side, const struct layout *layout, int length,
                          const struct extreme_block extremes[2])
{
    bool has_zero = false, is_anchored = false;
    for (int i = 0; layout->address && i < length && !is_anchored; i++) {
        has_zero |= numbers_at(layout->displacements, i) == 0;
        is_anchored =
            numbers_at(layout->displacements, i) == 0 && numbers_at(layout->counts, i) > 0;
    }
    int error = MPI_SUCCESS;
    for (const struct extreme_block *block = extremes; has_zero && !error && block < extremes + 2;
         block++) {
        if (block->offset == 0)
            continue;
        struct block_place place = {numbers_at(layout->displacements, block->index), block->offset,
                                    side->access == ACCESS_WRITE, layout->typed || !is_anchored};
        error = storage_check_block((struct buffer){(void *)layout->address, 0, block->type}, place,
                                    layout->names->displacements, block->index);
    }
    return error;
}

static void note_extreme(struct extreme_block extremes[2], const struct layout *layout, int index,
                         struct buffer block)
{
    int64_t offset = (int64_t)((uintptr_t)block.address - (uintptr_t)layout->address);
    /* A datatype with a lower bound of its own may lead back into the object. */
    if (block.type->true_lb == 0 && (offset < extremes[0].offset || offset > extremes[1].offset))
        extremes[offset > 0] = (struct extreme_block){offset, index, block.type};
}

static void add_region(struct side *side, struct buffer buffer)
{
    struct buffer *last = side->region_count ? &side->regions[side->region_count - 1].buffer : NULL;
    if (last && last->type == buffer.type &&
        displaced(last->address, last->count * last->type->extent) == buffer.address) {
        last->count += buffer.count;
        return;
    }
    if ((side->region_count & (side->region_count - 1)) == 0)
        side->regions =
            memory_resize(side->regions, 2 * (size_t)side->region_count, sizeof *side->regions);
    object_retain(&buffer.type->object);
    side->regions[side->region_count++] = (struct region){buffer};
}

static int64_t part_bytes(const struct peer_block *part)
{
    return part->buffer.count > 0 ? buffer_bytes(part->buffer) : 0;
}

static int part_compare(const void *left, const void *right)
{
    const struct peer_block *a = left, *b = right;
    return table_row_compare(&(struct table_row){a->peer, a->edge},
                             &(struct table_row){b->peer, b->edge});
}

/* In a grid, what is sent towards one side arrives from the other. In a graph, several edges
 * between two processes pair up in order (8.6). */
static void name_edges(struct side *side, bool cartesian)
{
    for (int i = 0; cartesian && side->access == ACCESS_WRITE && i < side->part_count; i++)
        side->parts[i].edge ^= 1;
    qsort(side->parts, side->part_count, sizeof *side->parts, part_compare);
    for (int i = 0; !cartesian && i < side->part_count; i++) {
        struct peer_block *part = &side->parts[i];
        part->edge = i > 0 && part[-1].peer == part->peer ? part[-1].edge + 1 : 0;
    }
}

static void lay_out_parts(struct side *side, bool keeps_empty)
{
    int kept = 0;
    for (int i = 0; i < side->part_count; i++) {
        struct peer_block part = side->parts[i];
        if (part_bytes(&part) > 0) {
            struct signature own = amount_of(part.buffer).signature;
            bool differs =
                side->bytes > 0 && memcmp(&own, &side->shared_signature, sizeof own) != 0;
            side->shared_signature = differs ? (struct signature){0} : own;
        } else if (!keeps_empty) {
            continue;
        }
        side->bytes += part_bytes(&part);
        side->parts[kept++] = part;
    }
    side->part_count = kept;
}

/* Edges are numbered with their empty blocks. */
static bool needs_part(const struct layout *layout, const struct peers *peers, int index)
{
    return peers->ranks || peers->keeps_empty || !layout->varies ||
           numbers_at(layout->counts, index) != 0;
}

int side_set_listed(struct side *side, const struct layout *layout, const struct peers *peers)
{
    struct buffer common = {0};
    int error = check_layout(layout, peers->count, &common);
    if (error)
        return error;
    side->name = layout->names->buffer;
    side->listed = true;
    size_t needed = 0;
    for (int i = 0; i < peers->count; i++)
        needed += needs_part(layout, peers, i);
    side->parts = memory_resize(NULL, needed, sizeof *side->parts);
    struct extreme_block extremes[2] = {0};
    for (int i = 0; i < peers->count; i++) {
        int peer = peers->ranks ? peers->ranks[i] : peers->first + i;
        if (peer == MPI_PROC_NULL || i + 1 == peers->left_out || !needs_part(layout, peers, i))
            continue;
        struct peer_block *part = &side->parts[side->part_count++];
        *part = (struct peer_block){peer, peers->ranks ? i : 0, common};
        if ((error = resolve_block(layout, i, &part->buffer)))
            return error;
        if (part_bytes(part) > 0) {
            add_region(side, part->buffer);
            note_extreme(extremes, layout, i, part->buffer);
        } else {
            part->buffer.count = 0; /* no region keeps its datatype alive */
        }
    }
    if (layout->varies && (error = check_extremes(side, layout, peers->count, extremes)))
        return error;
    if (peers->ranks)
        name_edges(side, peers->cartesian);
    lay_out_parts(side, peers->keeps_empty);
    if (layout->varies) {
        side->counts = keep(layout->names->count, layout->counts, peers->count);
        side->displacements =
            keep(layout->names->displacements, layout->displacements, peers->count);
    }
    return MPI_SUCCESS;
}

void side_borrow_all(struct side *side, const struct side *from, int blocks)
{
    if (!from->listed) {
        struct buffer block = from->whole;
        block.count /= blocks;
        side_borrow_buffer(side, block, blocks);
        return;
    }
    side->listed = true;
    side->parts = memory_copy(from->parts, from->part_count, sizeof *from->parts);
    side->part_count = from->part_count;
    side->shared_signature = from->shared_signature;
    side->bytes = from->bytes;
}

struct buffer side_block(const struct side *side, int index)
{
    if (side->listed)
        return side->parts[index].buffer;
    struct buffer block = side->whole;
    block.count = side->block.bytes ? side->block.bytes / block.type->size : 0;
    block.address = displaced(block.address, index * block.count * block.type->extent);
    return block;
}

int side_check(const struct side *side)
{
    int error = MPI_SUCCESS;
    for (int i = 0; i < side->region_count && !error; i++)
        error = guard_check(side->regions[i].buffer, side->access, side->name);
    return error;
}

void side_take(struct side *side)
{
    for (int i = 0; i < side->region_count; i++)
        side->regions[i].guard = guard_take(side->regions[i].buffer, side->access);
}

bool side_return(struct side *side)
{
    bool alive = true;
    for (struct region *region = side->regions; region < side->regions + side->region_count;
         region++) {
        alive &= guard_return(region->guard);
        region->guard = NULL;
    }
    return alive;
}

bool side_inspect(const struct side *side)
{
    bool alive = true;
    for (int i = 0; i < side->region_count; i++)
        alive &= guard_inspect(side->regions[i].guard);
    return alive;
}

void side_accept_contents(const struct side *side)
{
    for (int i = 0; i < side->region_count; i++)
        guard_accept_contents(side->regions[i].guard);
}

void side_read_late(const struct side *side, int64_t offset)
{
    if (!side->listed)
        late_read_add(side->whole, side->bytes, offset);
    for (int i = 0; i < side->part_count; offset += part_bytes(&side->parts[i++]))
        late_read_add(side->parts[i].buffer, part_bytes(&side->parts[i]), offset);
}

uint64_t side_table_bytes(const struct side *side)
{
    return collective_table_bytes((uint64_t)side->part_count, side->shared_signature.first != 0);
}

unsigned char *side_write_table(const struct side *side, unsigned char *to)
{
    struct table_row row = {0};
    if (side->part_count == 0)
        return to;
    const struct peer_block *end = side->parts + side->part_count;
    for (const struct peer_block *part = side->parts; part < end; part++) {
        row = (struct table_row){part->peer, part->edge, row.end + part_bytes(part)};
        to = mempcpy(to, &row, sizeof row);
    }
    to = mempcpy(to, &side->shared_signature, sizeof side->shared_signature);
    for (const struct peer_block *part = side->parts; !side->shared_signature.first && part < end;
         part++) {
        struct amount amount = part_bytes(part) > 0 ? amount_of(part->buffer) : (struct amount){0};
        to = mempcpy(to, &amount.signature, sizeof amount.signature);
    }
    return to;
}

void side_pack(const struct side *side, unsigned char *stream)
{
    if (!side->listed && side->bytes > 0)
        buffer_pack(side->whole, 0, side->bytes, stream);
    for (int i = 0; i < side->part_count; i++) {
        int64_t bytes = part_bytes(&side->parts[i]);
        if (bytes > 0)
            buffer_pack(side->parts[i].buffer, 0, bytes, stream);
        stream += bytes;
    }
}

void side_unpack(const struct side *side, const unsigned char *stream)
{
    for (int i = 0; i < side->region_count; i++)
        watch_note_buffer(side->regions[i].buffer, buffer_bytes(side->regions[i].buffer),
                          ACCESS_WRITE);
    if (!side->listed && side->bytes > 0)
        buffer_unpack(side->whole, 0, side->bytes, stream);
    for (int i = 0; i < side->part_count; i++) {
        int64_t bytes = part_bytes(&side->parts[i]);
        if (bytes > 0)
            buffer_unpack(side->parts[i].buffer, 0, bytes, stream);
        stream += bytes;
    }
}

void side_unpack_uneven(const struct side *side, const unsigned char *stream)
{
    int64_t count = side->listed ? side->part_count : side->bytes / side->block.bytes;
    for (int i = 0; i < count; i++) {
        int64_t bytes;
        memcpy(&bytes, stream, sizeof bytes);
        if (bytes > 0)
            buffer_unpack(side_block(side, i), 0, bytes, stream + sizeof bytes);
        stream += sizeof bytes + bytes;
    }
}

void side_clear(struct side *side)
{
    guard_forget(side->counts.pin);
    guard_forget(side->displacements.pin);
    for (int i = 0; i < side->region_count; i++)
        guard_forget(side->regions[i].guard);
    if (side->whole.type)
        object_release(&side->whole.type->object);
    if (!side->listed)
        return;
    for (int i = 0; i < side->region_count; i++)
        object_release(&side->regions[i].buffer.type->object);
    free(side->regions);
    free(side->parts);
}
