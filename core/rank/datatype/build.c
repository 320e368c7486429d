/* build.c: turns each constructor's arguments into blocks. */
#include "core/rank/call/memory.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/datatype/typemap.h"
#include "core/rank/languages/binding.h"

#include <stdlib.h>

static struct datatype *contiguous(struct datatype *old, int64_t count)
{
    return typemap_vector((struct type_block){.count = count, .type = old}, 1, 0);
}

/* A distance is in bytes if it is an address, and otherwise in elements of the old type. */
static bool distance(const struct recipe *recipe, int field, int64_t index, int64_t *bytes)
{
    int64_t unit = recipe->fields[field].kind == FIELD_ADDRESS ? 1 : recipe->types[0]->extent;
    return !__builtin_mul_overflow(recipe_item(recipe, field, index), unit, bytes);
}

/* Vectors and lists both have these three arguments. */
enum { HOW_MANY, BLOCK_LENGTHS, DISTANCES };

static struct datatype *build_vector(const struct recipe *recipe)
{
    struct type_block block = {.count = recipe_number(recipe, BLOCK_LENGTHS),
                               .type = recipe->types[0]};
    int64_t stride;
    if (!distance(recipe, DISTANCES, 0, &stride))
        return NULL;
    return typemap_vector(block, recipe_number(recipe, HOW_MANY), stride);
}

static struct datatype *build_list(const struct recipe *recipe)
{
    int64_t count = recipe_number(recipe, HOW_MANY);
    bool one_length = recipe->fields[BLOCK_LENGTHS].length == 1;
    struct type_block *blocks = memory_new((size_t)count, sizeof *blocks);
    for (int64_t i = 0; i < count; i++) {
        blocks[i].count = recipe_item(recipe, BLOCK_LENGTHS, one_length ? 0 : i);
        blocks[i].type = recipe->types[recipe->type_count == 1 ? 0 : i];
        if (blocks[i].count > 0 && !distance(recipe, DISTANCES, i, &blocks[i].displacement)) {
            free(blocks);
            return NULL;
        }
    }
    return typemap_new(blocks, count, 1, 0);
}

/* Laid out as a C struct of the two. */
static struct datatype *build_pair(const struct recipe *recipe)
{
    struct datatype *value = recipe->types[0], *index = recipe->types[1];
    int alignment = index->map->alignment;
    struct type_block blocks[] = {
        {.count = 1, .type = value},
        {.count = 1,
         .type = index,
         .displacement = (value->size + alignment - 1) / alignment * alignment}};
    return typemap_new(memory_copy(blocks, 2, sizeof *blocks), 2, 1, 0);
}

/* What a process takes of one dimension: `length` items from `start` on, again and again every
 * `period` items, as far as the dimension's `size`. */
struct portion {
    int64_t size, start, length, period;
};

static struct portion subarray_portion(const struct recipe *recipe, int64_t dimension)
{
    int64_t size = recipe_item(recipe, SUBARRAY_SIZES, dimension);
    return (struct portion){size, recipe_item(recipe, SUBARRAY_STARTS, dimension),
                            recipe_item(recipe, SUBARRAY_SUBSIZES, dimension), size};
}

static int default_darg = MPI_DISTRIBUTE_DFLT_DARG;

void mpisim_set_default_darg(int value)
{
    default_darg = value;
}

bool recipe_is_default_darg(int64_t argument)
{
    return argument == default_darg;
}

static int64_t darray_block_length(const struct recipe *recipe, int64_t dimension)
{
    int64_t size = recipe_item(recipe, DARRAY_SIZES, dimension);
    int64_t distribution = recipe_item(recipe, DARRAY_DISTRIBUTIONS, dimension);
    int64_t argument = recipe_item(recipe, DARRAY_ARGUMENTS, dimension);
    if (distribution == MPI_DISTRIBUTE_NONE)
        return size;
    if (!recipe_is_default_darg(argument))
        return argument;
    if (distribution == MPI_DISTRIBUTE_CYCLIC)
        return 1;
    return (size - 1) / recipe_item(recipe, DARRAY_PROCESSES, dimension) + 1;
}

static int64_t product_up_to(int64_t limit, int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? limit : smaller(product, limit);
}

static struct portion darray_portion(const struct recipe *recipe, int64_t dimension)
{
    /* The grid of processes is in row-major order, whatever the array's is (5.1.4). */
    int64_t rank = recipe_number(recipe, DARRAY_RANK);
    for (int64_t i = recipe_number(recipe, DARRAY_DIMENSIONS) - 1; i > dimension; i--)
        rank /= recipe_item(recipe, DARRAY_PROCESSES, i);
    int64_t processes = recipe_item(recipe, DARRAY_PROCESSES, dimension);
    int64_t size = recipe_item(recipe, DARRAY_SIZES, dimension);
    int64_t length = darray_block_length(recipe, dimension);
    return (struct portion){size, product_up_to(size, rank % processes, length), length,
                            product_up_to(size, processes, length)};
}

static struct datatype *take_portion(struct datatype *item, struct portion portion)
{
    int64_t extent;
    if (__builtin_mul_overflow(portion.size, item->extent, &extent))
        return NULL;
    int64_t room = portion.size - portion.start;
    int64_t whole =
        room < portion.length || room == 0 ? 0 : (room - portion.length) / portion.period + 1;
    struct type_block first = {
        .displacement = portion.start * item->extent, .count = portion.length, .type = item};
    struct datatype *type = typemap_vector(first, whole, portion.period * item->extent);

    int64_t rest = room - whole * portion.period;
    if (type && rest > 0) {
        struct datatype *head = type;
        struct type_block blocks[] = {
            {.count = 1, .type = head},
            {.displacement = (portion.size - rest) * item->extent, .count = rest, .type = item}};
        type = typemap_new(memory_copy(blocks, 2, sizeof *blocks), 2, 1, 0);
        object_release(&head->object);
    }
    return typemap_mark(type, 0, extent);
}

static struct datatype *build_array(const struct recipe *recipe, int64_t dimensions, int64_t order,
                                    struct portion (*portion_of)(const struct recipe *, int64_t))
{
    struct datatype *type = recipe->types[0];
    object_retain(&type->object);
    for (int64_t i = 0; i < dimensions && type; i++) {
        struct datatype *item = type;
        type =
            take_portion(item, portion_of(recipe, order == MPI_ORDER_C ? dimensions - 1 - i : i));
        object_release(&item->object);
    }
    return type;
}

struct datatype *recipe_build(const struct recipe *recipe)
{
    switch (recipe->combiner) {
    case MPI_COMBINER_DUP:
        return contiguous(recipe->types[0], 1);
    case MPI_COMBINER_CONTIGUOUS:
        return contiguous(recipe->types[0], recipe_number(recipe, HOW_MANY));
    case MPI_COMBINER_RESIZED:
        return typemap_mark(contiguous(recipe->types[0], 1), recipe_number(recipe, 0),
                            recipe_number(recipe, 1));
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        return build_vector(recipe);
    case MPI_COMBINER_VALUE_INDEX:
        return build_pair(recipe);
    case MPI_COMBINER_SUBARRAY:
        return build_array(recipe, recipe_number(recipe, SUBARRAY_DIMENSIONS),
                           recipe_number(recipe, SUBARRAY_ORDER), subarray_portion);
    case MPI_COMBINER_DARRAY:
        return build_array(recipe, recipe_number(recipe, DARRAY_DIMENSIONS),
                           recipe_number(recipe, DARRAY_ORDER), darray_portion);
    default:
        return build_list(recipe);
    }
}
