/* recipe.h: the constructor and arguments that made a datatype.
 * They answer MPI_Type_get_contents, and let a file build the datatype again from the basic types
 * of its own data representation. */
#ifndef MPISIM_RECIPE_H
#define MPISIM_RECIPE_H

#include "core/rank/datatype/datatype.h"

/* Where MPI_Type_get_contents puts a field. The large-count constructors have only integers and
 * large counts; the others only integers and addresses. */
enum field_kind { FIELD_INTEGER, FIELD_COUNT, FIELD_ADDRESS };

/* A numeric argument of a constructor: one number or an array. */
struct field {
    enum field_kind kind;
    int64_t length;
    struct numbers numbers;
};

#define FIELD_OF(kind, number) ((struct field){(kind), 1, {(const int64_t[]){(number)}, true}})

enum { RECIPE_FIELDS = 8 };

struct recipe {
    int references;
    int combiner;
    const char *constructor;
    bool large;
    struct field fields[RECIPE_FIELDS]; /* in the order of the arguments */
    int64_t type_count;
    struct datatype **types; /* held */
};

/* A lasting copy of `draft`, whose arrays are the caller's, as made by the current call. */
struct recipe *recipe_copy(const struct recipe *draft);

/* Accepts NULL. */
void recipe_release(struct recipe *recipe);

static inline int64_t recipe_item(const struct recipe *recipe, int field, int64_t index)
{
    return numbers_at(recipe->fields[field].numbers, index);
}

static inline int64_t recipe_number(const struct recipe *recipe, int field)
{
    return recipe_item(recipe, field, 0);
}

/* Follows a valid recipe. The result is as typemap_new's, and has no recipe of its own yet. */
struct datatype *recipe_build(const struct recipe *recipe);

/* Builds the datatype, and gives it the recipe and a handle. */
int recipe_publish(const struct recipe *draft, MPI_Datatype *handle);

/* A handle for the program. A derived datatype comes back as a new one, to be freed (5.1.13). */
MPI_Datatype recipe_hand_back(struct datatype *type);

/* The fields of the two array constructors. */
enum { SUBARRAY_DIMENSIONS, SUBARRAY_SIZES, SUBARRAY_SUBSIZES, SUBARRAY_STARTS, SUBARRAY_ORDER };
enum {
    DARRAY_SIZE,
    DARRAY_RANK,
    DARRAY_DIMENSIONS,
    DARRAY_SIZES,
    DARRAY_DISTRIBUTIONS,
    DARRAY_ARGUMENTS,
    DARRAY_PROCESSES,
    DARRAY_ORDER,
};

/* Whether this is MPI_DISTRIBUTE_DFLT_DARG in the program's ABI. */
bool recipe_is_default_darg(int64_t argument);

#endif
