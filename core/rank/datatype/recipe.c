#include "core/rank/datatype/recipe.h"

#include "core/rank/call/memory.h"
#include "core/rank/datatype/typemap.h"
#include "impl.h"

#include <stdlib.h>

struct recipe *recipe_copy(const struct recipe *draft)
{
    struct recipe *recipe = memory_copy(draft, 1, sizeof *draft);
    recipe->references = 1;
    recipe->constructor = call_current()->info->name;
    recipe->large = call_current()->large;
    for (struct field *field = recipe->fields; field < recipe->fields + RECIPE_FIELDS; field++) {
        size_t width = field->numbers.wide ? sizeof(int64_t) : sizeof(int);
        field->numbers.base = field->length > 0
                                  ? memory_copy(field->numbers.base, (size_t)field->length, width)
                                  : NULL;
    }
    recipe->types = memory_new((size_t)draft->type_count, sizeof(struct datatype *));
    for (int64_t i = 0; i < draft->type_count; i++) {
        recipe->types[i] = draft->types[i];
        object_retain(&recipe->types[i]->object);
    }
    return recipe;
}

void recipe_release(struct recipe *recipe)
{
    if (!recipe || --recipe->references > 0)
        return;
    for (int i = 0; i < RECIPE_FIELDS; i++)
        free((void *)recipe->fields[i].numbers.base);
    for (int64_t i = 0; i < recipe->type_count; i++)
        object_release(&recipe->types[i]->object);
    free(recipe->types);
    free(recipe);
}

int recipe_publish(const struct recipe *draft, MPI_Datatype *handle)
{
    struct datatype *type = recipe_build(draft);
    if (!type)
        return call_fault(RULE_DATATYPE_TOO_LARGE);
    type->recipe = recipe_copy(draft);
    *handle = object_publish(&type->object);
    return MPI_SUCCESS;
}

/* The lengths of MPI_Type_get_contents's arrays: one for each field_kind, and the datatypes. */
struct lengths {
    int64_t numbers[FIELD_ADDRESS + 1];
    int64_t types;
};

static enum field_kind array_for(const struct recipe *recipe, const struct field *field)
{
    if (field->kind == FIELD_INTEGER)
        return FIELD_INTEGER;
    if (recipe->large)
        return FIELD_COUNT;
    return field->kind == FIELD_COUNT ? FIELD_INTEGER : FIELD_ADDRESS;
}

static int measure(const struct datatype *type, struct lengths *lengths)
{
    const struct recipe *recipe = type->recipe;
    *lengths = (struct lengths){0};
    if (!recipe)
        return MPI_SUCCESS;
    if (recipe->large && !call_current()->large)
        return call_fault(RULE_LARGE_DATATYPE_DECODED, .constructor = recipe->constructor);
    for (int i = 0; i < RECIPE_FIELDS; i++)
        lengths->numbers[array_for(recipe, &recipe->fields[i])] += recipe->fields[i].length;
    lengths->types = recipe->type_count;
    return MPI_SUCCESS;
}

int impl_type_get_envelope(struct datatype *datatype, MPI_Count *num_integers,
                           MPI_Count *num_addresses, MPI_Count *num_large_counts,
                           MPI_Count *num_datatypes, int *combiner)
{
    struct lengths lengths;
    int error = measure(datatype, &lengths);
    if (error)
        return error;
    *num_integers = lengths.numbers[FIELD_INTEGER];
    *num_addresses = lengths.numbers[FIELD_ADDRESS];
    if (num_large_counts)
        *num_large_counts = lengths.numbers[FIELD_COUNT];
    *num_datatypes = lengths.types;
    *combiner = datatype->recipe ? datatype->recipe->combiner : MPI_COMBINER_NAMED;
    return MPI_SUCCESS;
}

MPI_Datatype recipe_hand_back(struct datatype *type)
{
    if (type->permanent)
        return object_handle(&type->object);
    struct datatype *copy = typemap_vector((struct type_block){.count = 1, .type = type}, 1, 0);
    copy->committed = type->committed;
    copy->recipe = type->recipe;
    copy->recipe->references++;
    return object_publish(&copy->object);
}

static int check_fits(const char *argument, const void *array, int64_t room, int64_t needed)
{
    if (!array)
        room = 0;
    if (room >= needed || needed == 0)
        return MPI_SUCCESS;
    return call_fault(RULE_CONTENTS_DO_NOT_FIT, .argument = argument, .room = DECIMAL(room),
                      .needed = DECIMAL(needed));
}

static void copy_fields(const struct recipe *recipe, int *integers, MPI_Aint *addresses,
                        MPI_Count *counts)
{
    for (int f = 0; f < RECIPE_FIELDS; f++) {
        enum field_kind array = array_for(recipe, &recipe->fields[f]);
        for (int64_t i = 0; i < recipe->fields[f].length; i++) {
            if (array == FIELD_INTEGER)
                *integers++ = (int)recipe_item(recipe, f, i);
            else if (array == FIELD_ADDRESS)
                *addresses++ = recipe_item(recipe, f, i);
            else
                *counts++ = recipe_item(recipe, f, i);
        }
    }
}

int impl_type_get_contents(struct datatype *datatype, MPI_Count max_integers,
                           MPI_Count max_addresses, MPI_Count max_large_counts,
                           MPI_Count max_datatypes, int *integers, MPI_Aint *addresses,
                           MPI_Count *large_counts, MPI_Datatype *datatypes)
{
    if (!datatype->recipe)
        return call_fault(RULE_NAMED_DATATYPE_DECODED, .datatype = datatype_name(datatype));
    struct lengths need;
    int error;
    if ((error = measure(datatype, &need)) ||
        (error = check_fits("array_of_integers", integers, max_integers,
                            need.numbers[FIELD_INTEGER])) ||
        (error = check_fits("array_of_addresses", addresses, max_addresses,
                            need.numbers[FIELD_ADDRESS])) ||
        (error = check_fits("array_of_large_counts", large_counts, max_large_counts,
                            need.numbers[FIELD_COUNT])) ||
        (error = check_fits("array_of_datatypes", datatypes, max_datatypes, need.types)))
        return error;

    copy_fields(datatype->recipe, integers, addresses, large_counts);
    for (int64_t i = 0; i < need.types; i++)
        datatypes[i] = recipe_hand_back(datatype->recipe->types[i]);
    return MPI_SUCCESS;
}
