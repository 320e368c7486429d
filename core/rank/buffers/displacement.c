#include "core/rank/buffers/displacement.h"

#include "core/rank/buffers/allocator.h"
#include "core/rank/buffers/claims.h"
#include "core/rank/buffers/storage.h"
#include "core/rank/datatype/recipe.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A block that lies nearer than this is left to the checks on its buffer, which are cheaper. */
enum { FAR_BYTES = 1 << 24 };
enum { NAME_BYTES = 64, MOST_TYPES_SEARCHED = 10000 };

/* An argument, or with an index an element of one. */
struct displacement {
    const char *name;
    int64_t index, value;
    site_id given_at; /* if that was an earlier call */
};

static int report(struct displacement displacement, const char *buffer, site_id site)
{
    char element[NAME_BYTES];
    snprintf(element, sizeof element, "%s[%" PRId64 "]", displacement.name, displacement.index);
    return call_fault_at(RULE_DISPLACEMENT_OUTSIDE_BUFFER,
                         AT(.here = site, .made = displacement.given_at),
                         .argument = displacement.index < 0 ? displacement.name : element,
                         .value = DECIMAL(displacement.value), .buffer = buffer, .unit = NULL);
}

/* In a large process a wrapped displacement may hit other memory. Its heap block then shows it. */
static bool fits_unwrapped(const void *base, int64_t offset, int64_t value)
{
    struct range block;
    return value < 0 && value >= INT32_MIN && allocator_find((intptr_t)base, &block) &&
           !range_holds(block, (intptr_t)base + offset) &&
           range_holds(block, (intptr_t)base + offset / value * (uint32_t)value);
}

int displacement_check_block(const void *base, struct buffer block, const char *buffer,
                             const char *array, int index, int64_t value)
{
    int64_t offset = (int64_t)((uintptr_t)block.address - (uintptr_t)base);
    if ((offset >= 0 && offset < FAR_BYTES) || buffer_bytes(block) == 0)
        return MPI_SUCCESS;
    bool is_astray = storage_is_mapped(buffer_range(block).start)
                         ? fits_unwrapped(base, offset, value)
                         : storage_is_mapped((intptr_t)base) || (!base && offset < 0);
    return is_astray ? report((struct displacement){array, index, value}, buffer, 0) : MPI_SUCCESS;
}

/* The argument of a constructor that says where data lies, and its field of the recipe. */
static const char *distance_argument(int combiner, int *field)
{
    *field = combiner == MPI_COMBINER_RESIZED ? 1 : 2;
    switch (combiner) {
    case MPI_COMBINER_RESIZED:
        return "extent";
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        return "stride";
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
        return "array_of_displacements";
    default:
        return NULL;
    }
}

static void find_lowest(const struct datatype *type, struct displacement *lowest, int *types_left)
{
    const struct recipe *recipe = type->recipe;
    if (!recipe || --*types_left < 0)
        return;
    int field;
    const char *name = distance_argument(recipe->combiner, &field);
    for (int64_t i = 0; name && i < recipe->fields[field].length; i++)
        if (recipe_item(recipe, field, i) < lowest->value)
            *lowest = (struct displacement){name, strncmp(name, "array", 5) == 0 ? i : -1,
                                            recipe_item(recipe, field, i), type->object.made_at};
    for (int64_t i = 0; i < recipe->type_count; i++)
        find_lowest(recipe->types[i], lowest, types_left);
}

bool displacement_blame_datatype(struct buffer buffer, const char *argument, site_id site)
{
    intptr_t base = (intptr_t)buffer.address, start = buffer_range(buffer).start;
    if (start >= base || storage_is_mapped(start) || (base && !storage_is_mapped(base)))
        return false;
    struct displacement lowest = {0};
    find_lowest(buffer.type, &lowest, &(int){MOST_TYPES_SEARCHED});
    if (lowest.name)
        report(lowest, argument, site);
    return lowest.name != NULL;
}
