/* construct.c: the datatype constructors, which check their arguments and write the recipe. */
#include "core/rank/attribute/attribute.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/datatype/recipe.h"
#include "impl.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LABEL_BYTES = 64 };
#define UNBOUNDED INT64_MAX

/* One number in an array that a constructor was given. */
struct array_item {
    const char *argument;
    int64_t index, value;
};

static struct array_item item_of(const char *argument, struct numbers array, int64_t index)
{
    return (struct array_item){argument, index, numbers_at(array, index)};
}

static const char *label(char text[LABEL_BYTES], struct array_item item)
{
    snprintf(text, LABEL_BYTES, "%s[%" PRId64 "]", item.argument, item.index);
    return text;
}

static int check_item(struct array_item item, int64_t least, int64_t most)
{
    if (item.value >= least && item.value <= most)
        return MPI_SUCCESS;
    char text[LABEL_BYTES];
    if (most == UNBOUNDED && !call_current()->large)
        most = INT_MAX;
    return check_range(item.value, least, most, label(text, item));
}

static struct numbers ints(const int *array)
{
    return (struct numbers){array, false};
}

static int derive(struct recipe draft, struct datatype *old, MPI_Datatype *newtype)
{
    draft.type_count = 1;
    draft.types = &old;
    return recipe_publish(&draft, newtype);
}

int impl_type_contiguous(MPI_Count count, struct datatype *oldtype, MPI_Datatype *newtype)
{
    struct recipe draft = {.combiner = MPI_COMBINER_CONTIGUOUS,
                           .fields = {FIELD_OF(FIELD_COUNT, count)}};
    return derive(draft, oldtype, newtype);
}

/* Vectors and lists take a count, one or more block lengths, and one or more distances. */
#define BLOCKS(combiner_, count, lengths, distances)                                               \
    ((struct recipe){.combiner = (combiner_),                                                      \
                     .fields = {FIELD_OF(FIELD_COUNT, count), lengths, distances}})

static int check_block_lengths(int64_t count, struct numbers lengths)
{
    int error = MPI_SUCCESS;
    for (int64_t i = 0; i < count && !error; i++)
        error = check_item(item_of("array_of_blocklengths", lengths, i), 0, UNBOUNDED);
    return error;
}

static int derive_uneven(struct recipe draft, struct datatype *old, MPI_Datatype *newtype)
{
    int error = check_block_lengths(draft.fields[1].length, draft.fields[1].numbers);
    return error ? error : derive(draft, old, newtype);
}

static struct field array_of(enum field_kind kind, int64_t length, struct numbers numbers)
{
    return (struct field){kind, length, numbers};
}

int impl_type_vector(MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                     struct datatype *oldtype, MPI_Datatype *newtype)
{
    return derive(BLOCKS(MPI_COMBINER_VECTOR, count, FIELD_OF(FIELD_COUNT, blocklength),
                         FIELD_OF(FIELD_COUNT, stride)),
                  oldtype, newtype);
}

int impl_type_create_hvector(MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                             struct datatype *oldtype, MPI_Datatype *newtype)
{
    return derive(BLOCKS(MPI_COMBINER_HVECTOR, count, FIELD_OF(FIELD_COUNT, blocklength),
                         FIELD_OF(FIELD_ADDRESS, stride)),
                  oldtype, newtype);
}

int impl_type_create_indexed_block(MPI_Count count, MPI_Count blocklength,
                                   struct numbers displacements, struct datatype *oldtype,
                                   MPI_Datatype *newtype)
{
    return derive(BLOCKS(MPI_COMBINER_INDEXED_BLOCK, count, FIELD_OF(FIELD_COUNT, blocklength),
                         array_of(FIELD_COUNT, count, displacements)),
                  oldtype, newtype);
}

int impl_type_create_hindexed_block(MPI_Count count, MPI_Count blocklength,
                                    struct numbers displacements, struct datatype *oldtype,
                                    MPI_Datatype *newtype)
{
    return derive(BLOCKS(MPI_COMBINER_HINDEXED_BLOCK, count, FIELD_OF(FIELD_COUNT, blocklength),
                         array_of(FIELD_ADDRESS, count, displacements)),
                  oldtype, newtype);
}

int impl_type_indexed(MPI_Count count, struct numbers blocklengths, struct numbers displacements,
                      struct datatype *oldtype, MPI_Datatype *newtype)
{
    return derive_uneven(BLOCKS(MPI_COMBINER_INDEXED, count,
                                array_of(FIELD_COUNT, count, blocklengths),
                                array_of(FIELD_COUNT, count, displacements)),
                         oldtype, newtype);
}

int impl_type_create_hindexed(MPI_Count count, struct numbers blocklengths,
                              struct numbers displacements, struct datatype *oldtype,
                              MPI_Datatype *newtype)
{
    return derive_uneven(BLOCKS(MPI_COMBINER_HINDEXED, count,
                                array_of(FIELD_COUNT, count, blocklengths),
                                array_of(FIELD_ADDRESS, count, displacements)),
                         oldtype, newtype);
}

int impl_type_create_struct(MPI_Count count, struct numbers blocklengths,
                            struct numbers displacements, const MPI_Datatype *types,
                            MPI_Datatype *newtype)
{
    struct recipe draft =
        BLOCKS(MPI_COMBINER_STRUCT, count, array_of(FIELD_COUNT, count, blocklengths),
               array_of(FIELD_ADDRESS, count, displacements));
    draft.type_count = count;
    draft.types = memory_new((size_t)count, sizeof(struct datatype *));
    int error = check_block_lengths(count, blocklengths);
    for (int64_t i = 0; i < count && !error; i++)
        error = object_resolve(types[i], OBJECT_DATATYPE, "array_of_types", &draft.types[i]);
    if (!error)
        error = recipe_publish(&draft, newtype);
    free(draft.types);
    return error;
}

int impl_type_create_resized(struct datatype *oldtype, MPI_Count lb, MPI_Count extent,
                             MPI_Datatype *newtype)
{
    struct recipe draft = {
        .combiner = MPI_COMBINER_RESIZED,
        .fields = {FIELD_OF(FIELD_ADDRESS, lb), FIELD_OF(FIELD_ADDRESS, extent)}};
    return derive(draft, oldtype, newtype);
}

int impl_type_dup(struct datatype *oldtype, MPI_Datatype *newtype)
{
    int error = derive((struct recipe){.combiner = MPI_COMBINER_DUP}, oldtype, newtype);
    if (error)
        return error;
    struct object *copy = object_find(*newtype, OBJECT_DATATYPE);
    CONTAINER_OF(copy, struct datatype, object)->committed = oldtype->committed;
    error = attribute_copy_all(&oldtype->object, copy);
    if (error) {
        object_unpublish(copy);
        *newtype = MPI_DATATYPE_NULL;
    }
    return error;
}

static int check_shape(int ndims, int order)
{
    if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
        return check_unknown_constant(order, "order");
    return check_range(ndims, 1, INT_MAX, "ndims");
}

static int check_slice(struct array_item size, struct array_item subsize, struct array_item start)
{
    int error;
    if ((error = check_item(size, subsize.value == 0 ? 0 : 1, UNBOUNDED)) ||
        (error = check_item(subsize, 0, size.value)) ||
        (error = check_item(start, 0, size.value - subsize.value)))
        return error;
    if (subsize.value == 0)
        return call_fault(RULE_EMPTY_SUBARRAY, .dimension = DECIMAL(subsize.index));
    return MPI_SUCCESS;
}

int impl_type_create_subarray(int ndims, struct numbers sizes, struct numbers subsizes,
                              struct numbers starts, int order, struct datatype *oldtype,
                              MPI_Datatype *newtype)
{
    int error = check_shape(ndims, order);
    for (int i = 0; i < ndims && !error; i++)
        error = check_slice(item_of("array_of_sizes", sizes, i),
                            item_of("array_of_subsizes", subsizes, i),
                            item_of("array_of_starts", starts, i));
    struct recipe draft = {
        .combiner = MPI_COMBINER_SUBARRAY,
        .fields = {FIELD_OF(FIELD_INTEGER, ndims), array_of(FIELD_COUNT, ndims, sizes),
                   array_of(FIELD_COUNT, ndims, subsizes), array_of(FIELD_COUNT, ndims, starts),
                   FIELD_OF(FIELD_INTEGER, order)}};
    return error ? error : derive(draft, oldtype, newtype);
}

static int check_distribution(struct array_item size, struct array_item distribution,
                              struct array_item argument, struct array_item processes)
{
    int error;
    if ((error = check_item(size, 1, UNBOUNDED)) || (error = check_item(processes, 1, UNBOUNDED)))
        return error;
    if (distribution.value == MPI_DISTRIBUTE_NONE)
        return MPI_SUCCESS;
    if (distribution.value != MPI_DISTRIBUTE_BLOCK && distribution.value != MPI_DISTRIBUTE_CYCLIC)
        return check_unknown_constant(distribution.value,
                                      label((char[LABEL_BYTES]){0}, distribution));
    if (recipe_is_default_darg(argument.value))
        return MPI_SUCCESS;
    /* One block for each process must cover the dimension. */
    bool one_block = distribution.value == MPI_DISTRIBUTE_BLOCK;
    return check_item(argument, one_block ? (size.value - 1) / processes.value + 1 : 1, UNBOUNDED);
}

static int check_grid(int size, int rank, int ndims, const int *psizes)
{
    int64_t processes = 1;
    for (int i = 0; i < ndims && processes <= INT32_MAX; i++)
        processes *= psizes[i];
    if (processes != size)
        return call_fault(RULE_DARRAY_GRID_MISMATCH, .places = DECIMAL(processes),
                          .size = DECIMAL(size));
    return check_range(rank, 0, size - 1, "rank");
}

int impl_type_create_darray(int size, int rank, int ndims, struct numbers gsizes,
                            const int *distribs, const int *dargs, const int *psizes, int order,
                            struct datatype *oldtype, MPI_Datatype *newtype)
{
    int error = check_shape(ndims, order);
    for (int i = 0; i < ndims && !error; i++)
        error = check_distribution(
            item_of("array_of_gsizes", gsizes, i), item_of("array_of_distribs", ints(distribs), i),
            item_of("array_of_dargs", ints(dargs), i), item_of("array_of_psizes", ints(psizes), i));
    if (!error)
        error = check_grid(size, rank, ndims, psizes);
    struct recipe draft = {
        .combiner = MPI_COMBINER_DARRAY,
        .fields = {FIELD_OF(FIELD_INTEGER, size), FIELD_OF(FIELD_INTEGER, rank),
                   FIELD_OF(FIELD_INTEGER, ndims), array_of(FIELD_COUNT, ndims, gsizes),
                   array_of(FIELD_INTEGER, ndims, ints(distribs)),
                   array_of(FIELD_INTEGER, ndims, ints(dargs)),
                   array_of(FIELD_INTEGER, ndims, ints(psizes)), FIELD_OF(FIELD_INTEGER, order)}};
    return error ? error : derive(draft, oldtype, newtype);
}
