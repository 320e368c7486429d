#include "core/rank/file/representation.h"

#include "core/rank/call/memory.h"
#include "core/rank/datatype/external32.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/datatype/typemap.h"
#include "impl.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct representation {
    const char *name;
    struct representation *next;

    /* Of a registered one. A conversion that is NULL copies the bytes as they are. */
    any_function *read, *write;
    MPI_Datarep_extent_function *extent;
    void *extra_state;
    bool large; /* the conversions take an MPI_Count */
};

static struct representation external32 = {"external32"};
static struct representation internal = {"internal", &external32};
static struct representation native = {"native", &internal};
static struct representation *representations = &native;

const struct representation *representation_find(const char *name)
{
    const struct representation *representation = representations;
    while (representation && strcmp(representation->name, name) != 0)
        representation = representation->next;
    return representation;
}

const char *representation_name(const struct representation *representation)
{
    return representation->name;
}

bool representation_is_native(const struct representation *representation)
{
    return representation == &native || representation == &internal;
}

int impl_register_datarep(const char *datarep, any_function *read_conversion_fn,
                          any_function *write_conversion_fn,
                          MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state)
{
    if (!*datarep || strlen(datarep) >= MPI_MAX_DATAREP_STRING)
        return call_fault(RULE_UNKNOWN_DATA_REPRESENTATION, .datarep = datarep);
    if (representation_find(datarep))
        return call_fault(RULE_DATA_REPRESENTATION_EXISTS, .datarep = datarep);
    struct representation made = {
        memory_copy_text(datarep), representations, read_conversion_fn,   write_conversion_fn,
        dtype_file_extent_fn,      extra_state,     call_current()->large};
    representations = memory_copy(&made, 1, sizeof made);
    return MPI_SUCCESS;
}

static int refuse_conversion(const struct representation *representation)
{
    return call_fault(RULE_CONVERSION_FAILED, .datarep = representation->name);
}

/* Data in a file is not aligned (14.5.2). */
static int store_basic(const struct representation *representation, const struct basic *basic,
                       struct datatype **stored)
{
    MPI_Aint size = basic->external32_size;
    if (representation->extent &&
        (representation->extent((MPI_Datatype)basic->handle, &size, representation->extra_state) !=
             MPI_SUCCESS ||
         size <= 0))
        return refuse_conversion(representation);
    *stored = typemap_basic(basic, size, 1);
    return MPI_SUCCESS;
}

/* Follows the recipe again, so distances in elements change and those in bytes do not (14.5.1). */
static int store_derived(const struct representation *representation, struct recipe recipe,
                         struct datatype **stored)
{
    struct datatype **parts = memory_new((size_t)recipe.type_count, sizeof(struct datatype *));
    int error = MPI_SUCCESS;
    for (int64_t i = 0; i < recipe.type_count && !error; i++)
        error = representation_type(representation, recipe.types[i], &parts[i]);
    recipe.types = parts;
    if (!error && !(*stored = recipe_build(&recipe)))
        error = call_fault(RULE_DATATYPE_TOO_LARGE);
    for (int64_t i = 0; i < recipe.type_count && parts[i]; i++)
        object_release(&parts[i]->object);
    free(parts);
    return error;
}

int representation_type(const struct representation *representation, struct datatype *type,
                        struct datatype **stored)
{
    if (representation_is_native(representation) || type->size == 0) {
        object_retain(&type->object);
        *stored = type;
        return MPI_SUCCESS;
    }
    if (!type->permanent)
        return store_derived(representation, *type->recipe, stored);
    if (basic_find(type->basic))
        return store_basic(representation, basic_find(type->basic), stored);
    struct datatype *parts[] = {type->map->blocks[0].type, type->map->blocks[1].type};
    return store_derived(
        representation,
        (struct recipe){.combiner = MPI_COMBINER_VALUE_INDEX, .type_count = 2, .types = parts},
        stored);
}

/* The program's function counts in basic items, not in elements (14.5.3). */
static int convert(const struct representation *representation, any_function *function,
                   struct buffer buffer, int64_t bytes, void *stream)
{
    bool cut;
    int64_t items = typemap_prefix(buffer.type, bytes, &cut).length;
    if (items == 0)
        return MPI_SUCCESS;
    MPI_Datatype type = object_handle(&buffer.type->object);
    int error = MPI_ERR_VALUE_TOO_LARGE;
    if (representation->large)
        error = ((MPI_Datarep_conversion_function_c *)function)(buffer.address, type, items, stream,
                                                                0, representation->extra_state);
    else if (items <= INT_MAX)
        error = ((MPI_Datarep_conversion_function *)function)(
            buffer.address, type, (int)items, stream, 0, representation->extra_state);
    return error ? refuse_conversion(representation) : MPI_SUCCESS;
}

int representation_pack(const struct representation *representation, struct buffer buffer,
                        int64_t bytes, void *stream)
{
    if (representation->write)
        return convert(representation, representation->write, buffer, bytes, stream);
    if (representation == &external32)
        external32_pack(buffer, bytes, stream);
    else
        buffer_pack(buffer, 0, bytes, stream);
    return MPI_SUCCESS;
}

int representation_unpack(const struct representation *representation, struct buffer buffer,
                          int64_t bytes, void *stream)
{
    if (representation->read)
        return convert(representation, representation->read, buffer, bytes, stream);
    if (representation == &external32)
        external32_unpack(buffer, bytes, stream);
    else
        buffer_unpack(buffer, 0, bytes, stream);
    return MPI_SUCCESS;
}
