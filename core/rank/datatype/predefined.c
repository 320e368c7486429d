/* predefined.c: the named datatypes, and the unnamed ones that are made on request. */
#include "core/common/reduce.h"
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/collective/op.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/datatype/typemap.h"
#include "impl.h"

#include <uthash.h>

/* Asking twice for an unnamed type gives the same handle (19.1.9). */
static struct unnamed {
    struct unnamed_key {
        int64_t combiner, first, second;
    } key;
    struct datatype *type;
    UT_hash_handle hh;
} * unnamed_types;

/* gfortran's kinds, in the order in which SELECTED_REAL_KIND tries them. */
static const struct real_kind {
    int precision, range;
    MPI_Datatype real, complex;
} real_kinds[] = {
    {6, 37, MPI_REAL4, MPI_COMPLEX8},
    {15, 307, MPI_REAL8, MPI_COMPLEX16},
    {__LDBL_DIG__, 4931, MPI_LONG_DOUBLE, MPI_C_LONG_DOUBLE_COMPLEX},
    {33, 4931, MPI_REAL16, MPI_COMPLEX32},
};

static const struct integer_kind {
    int range;
    MPI_Datatype integer;
} integer_kinds[] = {
    {2, MPI_INTEGER1},  {4, MPI_INTEGER2},   {9, MPI_INTEGER4},
    {18, MPI_INTEGER8}, {38, MPI_INTEGER16},
};

enum { SIZES_PER_CLASS = 5 };
static const struct type_class {
    int class;
    MPI_Datatype sized[SIZES_PER_CLASS];
} type_classes[] = {
    {MPI_TYPECLASS_INTEGER,
     {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8, MPI_INTEGER16}},
    {MPI_TYPECLASS_REAL, {MPI_REAL2, MPI_REAL4, MPI_REAL8, MPI_REAL16}},
    {MPI_TYPECLASS_COMPLEX, {MPI_COMPLEX4, MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32}},
};

struct datatype *datatype_predefined(MPI_Datatype handle)
{
    return CONTAINER_OF(object_find(handle, OBJECT_DATATYPE), struct datatype, object);
}

static void make_permanent(struct datatype *type)
{
    type->committed = type->permanent = true;
    type->object.destroy = NULL;
}

static void predefine(struct datatype *type, const void *handle, const char *name)
{
    object_predefine(&type->object, OBJECT_DATATYPE, handle);
    make_permanent(type);
    type->object.name = memory_copy_text(name);
}

static struct datatype *new_basic(const struct basic *basic)
{
    return typemap_basic(basic, basic->size, basic->size / basic_parts(basic));
}

static void predefine_pair(const struct named_pair *pair)
{
    struct datatype *parts[] = {datatype_predefined((MPI_Datatype)pair->value),
                                datatype_predefined((MPI_Datatype)pair->index)};
    struct datatype *type =
        recipe_build(&(struct recipe){.combiner = MPI_COMBINER_VALUE_INDEX, .types = parts});
    type->basic = abi_value(pair->handle);
    predefine(type, pair->handle, pair->name);
}

/* MPI-1's markers hold no data, and set one bound each. */
static void predefine_markers(void)
{
    struct datatype *lower = typemap_new(NULL, 0, 0, 0), *upper = typemap_new(NULL, 0, 0, 0);
    lower->map->marked_lb = upper->map->marked_ub = true;
    predefine(lower, MPI_LB, "MPI_LB");
    predefine(upper, MPI_UB, "MPI_UB");
}

void datatype_setup(void)
{
    for (size_t i = 0; i < basic_count; i++)
        predefine(new_basic(&basics[i]), basics[i].handle, basics[i].name);
    for (size_t i = 0; i < named_pair_count; i++)
        predefine_pair(&named_pairs[i]);
    predefine_markers();
    op_setup();
}

/* `basic` is what reductions take it for. */
static MPI_Datatype unnamed_type(struct unnamed_key key, const struct recipe *draft, uint32_t basic)
{
    struct unnamed *known;
    HASH_FIND(hh, unnamed_types, &key, sizeof key, known);
    if (known)
        return object_handle(&known->type->object);

    struct datatype *type = draft->type_count ? recipe_build(draft) : new_basic(basic_find(basic));
    type->basic = basic;
    type->recipe = recipe_copy(draft);
    make_permanent(type);
    known = memory_copy(&(struct unnamed){key, type}, 1, sizeof *known);
    HASH_ADD(hh, unnamed_types, key, sizeof key, known);
    return object_publish(&type->object);
}

static int refuse_kind(int precision, int range)
{
    return call_fault(RULE_NO_SUCH_FORTRAN_KIND,
                      .precision = precision == MPI_UNDEFINED ? "" : DECIMAL(precision),
                      .range = range == MPI_UNDEFINED ? "" : DECIMAL(range));
}

static int select_real_kind(int combiner, int precision, int range, MPI_Datatype *newtype)
{
    struct recipe draft = {
        .combiner = combiner,
        .fields = {FIELD_OF(FIELD_INTEGER, precision), FIELD_OF(FIELD_INTEGER, range)}};
    if (precision == MPI_UNDEFINED && range == MPI_UNDEFINED)
        return refuse_kind(precision, range);
    for (size_t i = 0; i < COUNT_OF(real_kinds); i++) {
        const struct real_kind *kind = &real_kinds[i];
        if (precision > kind->precision || range > kind->range)
            continue;
        MPI_Datatype basic = combiner == MPI_COMBINER_F90_REAL ? kind->real : kind->complex;
        *newtype = unnamed_type((struct unnamed_key){combiner, precision, range}, &draft,
                                abi_value(basic));
        return MPI_SUCCESS;
    }
    return refuse_kind(precision, range);
}

int impl_type_create_f90_real(int p, int r, MPI_Datatype *newtype)
{
    return select_real_kind(MPI_COMBINER_F90_REAL, p, r, newtype);
}

int impl_type_create_f90_complex(int p, int r, MPI_Datatype *newtype)
{
    return select_real_kind(MPI_COMBINER_F90_COMPLEX, p, r, newtype);
}

int impl_type_create_f90_integer(int r, MPI_Datatype *newtype)
{
    struct recipe draft = {.combiner = MPI_COMBINER_F90_INTEGER,
                           .fields = {FIELD_OF(FIELD_INTEGER, r)}};
    for (size_t i = 0; i < COUNT_OF(integer_kinds); i++) {
        if (r > integer_kinds[i].range)
            continue;
        *newtype = unnamed_type((struct unnamed_key){draft.combiner, r}, &draft,
                                abi_value(integer_kinds[i].integer));
        return MPI_SUCCESS;
    }
    return refuse_kind(MPI_UNDEFINED, r);
}

int impl_type_match_size(int typeclass, int size, MPI_Datatype *datatype)
{
    for (size_t i = 0; i < COUNT_OF(type_classes); i++) {
        if (type_classes[i].class != typeclass)
            continue;
        const MPI_Datatype *sized = type_classes[i].sized;
        for (int j = 0; j < SIZES_PER_CLASS && sized[j]; j++) {
            if (datatype_predefined(sized[j])->size == size) {
                *datatype = sized[j];
                return MPI_SUCCESS;
            }
        }
        return call_fault(RULE_NO_DATATYPE_OF_SIZE, .size = DECIMAL(size));
    }
    return check_unknown_constant(typeclass, "typeclass");
}

static MPI_Datatype find_pair(struct datatype *value, struct datatype *index)
{
    const void *value_handle = object_handle(&value->object);
    const void *index_handle = object_handle(&index->object);
    for (size_t i = 0; i < named_pair_count; i++)
        if (named_pairs[i].value == value_handle && named_pairs[i].index == index_handle)
            return (MPI_Datatype)named_pairs[i].handle;

    if (!value->permanent || !index->permanent || !basic_find(value->basic) ||
        !basic_find(index->basic) || basic_find(index->basic)->family == FAMILY_FLOATING)
        return MPI_DATATYPE_NULL;
    uint32_t pair = basic_unnamed_pair(value->basic, index->basic);
    if (!reduce_supported(abi_value(MPI_MINLOC), pair))
        return MPI_DATATYPE_NULL;
    struct recipe draft = {.combiner = MPI_COMBINER_VALUE_INDEX,
                           .type_count = 2,
                           .types = (struct datatype *[]){value, index}};
    return unnamed_type(
        (struct unnamed_key){draft.combiner, value->object.handle, index->object.handle}, &draft,
        pair);
}

int impl_type_get_value_index(struct datatype *value_type, struct datatype *index_type,
                              MPI_Datatype *pair_type)
{
    *pair_type = find_pair(value_type, index_type);
    return MPI_SUCCESS;
}
