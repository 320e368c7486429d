#include "core/common/reduce.h"

#include "core/common/basic.h"

#include <mpi.h>
#include <string.h>

enum kernel { SUM, PROD, MIN, MAX, BAND, BOR, BXOR, LAND, LOR, LXOR, COMPLEX_PROD, KERNELS };

enum {
    ANY_INTEGER = 1 << FAMILY_C_INTEGER | 1 << FAMILY_FORTRAN_INTEGER | 1 << FAMILY_MULTI_LANGUAGE,
    ORDERED = ANY_INTEGER | 1 << FAMILY_FLOATING,
    NUMERIC = ORDERED | 1 << FAMILY_COMPLEX,
    BITWISE = ANY_INTEGER | 1 << FAMILY_BYTE,
    BOOLEAN = 1 << FAMILY_C_INTEGER | 1 << FAMILY_LOGICAL,
    /* Libraries take these for plain integers, whatever the operation. */
    TOLERATED = 1 << FAMILY_CHARACTER | 1 << FAMILY_MULTI_LANGUAGE | 1 << FAMILY_FORTRAN_INTEGER,
};

#define NAMED(handle) #handle, handle

/* The first rows are indexed by enum kernel. Those with no families are special cases. */
static const struct predefined_op {
    const char *name;
    MPI_Op handle;
    unsigned families;
} reductions[] = {
    {NAMED(MPI_SUM), NUMERIC},  {NAMED(MPI_PROD), NUMERIC}, {NAMED(MPI_MIN), ORDERED},
    {NAMED(MPI_MAX), ORDERED},  {NAMED(MPI_BAND), BITWISE}, {NAMED(MPI_BOR), BITWISE},
    {NAMED(MPI_BXOR), BITWISE}, {NAMED(MPI_LAND), BOOLEAN}, {NAMED(MPI_LOR), BOOLEAN},
    {NAMED(MPI_LXOR), BOOLEAN}, {NAMED(MPI_MINLOC)},        {NAMED(MPI_MAXLOC)},
    {NAMED(MPI_REPLACE)},       {NAMED(MPI_NO_OP)},
};

typedef void kernel(const void *in, void *inout, size_t bytes);

/* The arithmetic of one format. */
struct arithmetic {
    kernel *kernels[KERNELS];
    bool (*less)(const void *a, const void *b);
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define KERNEL(name, type, result)                                                                 \
    static void name(const void *in, void *inout, size_t bytes)                                    \
    {                                                                                              \
        const type *left = in;                                                                     \
        type *right = inout;                                                                       \
        for (size_t i = 0; i < bytes / sizeof(type); i++) {                                        \
            type a = left[i], b = right[i];                                                        \
            right[i] = (type)(result);                                                             \
        }                                                                                          \
    }

/* `wrapping` is a type in which a sum or product cannot overflow. */
#define NUMBER(name, type, wrapping)                                                               \
    typedef type name##_unaligned __attribute__((aligned(1), may_alias));                          \
    KERNEL(name##_sum, name##_unaligned, (wrapping)a + (wrapping)b)                                \
    KERNEL(name##_prod, name##_unaligned, (wrapping)a *(wrapping)b)                                \
    KERNEL(name##_min, name##_unaligned, a < b ? a : b)                                            \
    KERNEL(name##_max, name##_unaligned, a > b ? a : b)                                            \
    static bool name##_less(const void *a, const void *b)                                          \
    {                                                                                              \
        return *(const name##_unaligned *)a < *(const name##_unaligned *)b;                        \
    }

#define INTEGER(name, type, wrapping)                                                              \
    NUMBER(name, type, wrapping)                                                                   \
    KERNEL(name##_band, name##_unaligned, a &b)                                                    \
    KERNEL(name##_bor, name##_unaligned, a | b)                                                    \
    KERNEL(name##_bxor, name##_unaligned, a ^ b)                                                   \
    KERNEL(name##_land, name##_unaligned, a &&b)                                                   \
    KERNEL(name##_lor, name##_unaligned, a || b)                                                   \
    KERNEL(name##_lxor, name##_unaligned, !a != !b)                                                \
    static const struct arithmetic name##_arithmetic = {                                           \
        {name##_sum, name##_prod, name##_min, name##_max, name##_band, name##_bor, name##_bxor,    \
         name##_land, name##_lor, name##_lxor},                                                    \
        name##_less};

#define FLOATING(name, type)                                                                       \
    NUMBER(name, type, type)                                                                       \
    static void name##_complex_prod(const void *in, void *inout, size_t bytes)                     \
    {                                                                                              \
        const name##_unaligned *a = in;                                                            \
        name##_unaligned *b = inout;                                                               \
        for (size_t i = 0; i + 1 < bytes / sizeof(type); i += 2) {                                 \
            type real = a[i] * b[i] - a[i + 1] * b[i + 1];                                         \
            b[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];                                          \
            b[i] = real;                                                                           \
        }                                                                                          \
    }                                                                                              \
    static const struct arithmetic name##_arithmetic = {                                           \
        {name##_sum, name##_prod, name##_min, name##_max, [COMPLEX_PROD] = name##_complex_prod},   \
        name##_less};
/* NOLINTEND(bugprone-macro-parentheses) */

INTEGER(int8, int8_t, unsigned)
INTEGER(int16, int16_t, unsigned)
INTEGER(int32, int32_t, uint32_t)
INTEGER(int64, int64_t, uint64_t)
INTEGER(int128, __int128, unsigned __int128)
INTEGER(uint8, uint8_t, unsigned)
INTEGER(uint16, uint16_t, unsigned)
INTEGER(uint32, uint32_t, uint32_t)
INTEGER(uint64, uint64_t, uint64_t)
FLOATING(float, float)
FLOATING(double, double)
FLOATING(long_double, long double)
FLOATING(quad, quad)
#ifdef __FLT16_MAX__
FLOATING(half, _Float16)
#else
static const struct arithmetic half_arithmetic;
#endif

static const struct arithmetic *const arithmetics[FORMATS] = {
    [FORMAT_INT8] = &int8_arithmetic,
    [FORMAT_INT16] = &int16_arithmetic,
    [FORMAT_INT32] = &int32_arithmetic,
    [FORMAT_INT64] = &int64_arithmetic,
    [FORMAT_INT128] = &int128_arithmetic,
    [FORMAT_UINT8] = &uint8_arithmetic,
    [FORMAT_UINT16] = &uint16_arithmetic,
    [FORMAT_UINT32] = &uint32_arithmetic,
    [FORMAT_UINT64] = &uint64_arithmetic,
    [FORMAT_HALF] = &half_arithmetic,
    [FORMAT_FLOAT] = &float_arithmetic,
    [FORMAT_DOUBLE] = &double_arithmetic,
    [FORMAT_LONG_DOUBLE] = &long_double_arithmetic,
    [FORMAT_QUAD] = &quad_arithmetic,
};

static const struct predefined_op *find_reduction(uint32_t op)
{
    for (size_t i = 0; i < COUNT_OF(reductions); i++)
        if (abi_value(reductions[i].handle) == op)
            return &reductions[i];
    return NULL;
}

static kernel *find_kernel(const struct predefined_op *reduction, const struct basic *basic)
{
    bool complex_product = reduction->handle == MPI_PROD && basic->family == FAMILY_COMPLEX;
    return arithmetics[basic->format]
        ->kernels[complex_product ? COMPLEX_PROD : reduction - reductions];
}

static bool is_ordered(const struct basic *basic)
{
    return (ORDERED & 1 << basic->family) && arithmetics[basic->format]->less;
}

static bool works_on(uint32_t op, uint32_t type, unsigned further_families)
{
    const struct predefined_op *reduction = find_reduction(op);
    const struct basic *basic = basic_find(type), *value, *index;
    if (!reduction)
        return false;
    if (reduction->families)
        return basic && ((reduction->families | further_families) & 1U << basic->family) &&
               find_kernel(reduction, basic);

    bool pair = basic_split_pair(type, &value, &index);
    if (reduction->handle == MPI_MINLOC || reduction->handle == MPI_MAXLOC)
        return pair && is_ordered(value) && is_ordered(index);
    return basic || pair;
}

bool reduce_supported(uint32_t op, uint32_t type)
{
    return works_on(op, type, TOLERATED);
}

bool reduce_defined(uint32_t op, uint32_t type)
{
    return works_on(op, type, 0);
}

const char *reduce_name(uint32_t op)
{
    const struct predefined_op *reduction = find_reduction(op);
    return reduction ? reduction->name : NULL;
}

/* Of equal values, the lower index wins (6.9.4). */
static void locate(bool minimum, uint32_t type, const char *in, char *inout, size_t bytes)
{
    const struct basic *value, *index;
    if (!basic_split_pair(type, &value, &index))
        return;
    const struct arithmetic *values = arithmetics[value->format];
    const struct arithmetic *indices = arithmetics[index->format];
    size_t size = (size_t)value->size + (size_t)index->size;

    for (; bytes >= size; bytes -= size, in += size, inout += size) {
        bool lower = values->less(in, inout), higher = values->less(inout, in);
        if (lower == higher ? indices->less(in + value->size, inout + value->size)
                            : lower == minimum)
            memcpy(inout, in, size);
    }
}

void reduce_apply(uint32_t op, uint32_t type, const void *in, void *inout, size_t bytes)
{
    const struct predefined_op *reduction = find_reduction(op);
    if (reduction->families)
        find_kernel(reduction, basic_find(type))(in, inout, bytes);
    else if (reduction->handle == MPI_REPLACE)
        memmove(inout, in, bytes);
    else if (reduction->handle != MPI_NO_OP)
        locate(reduction->handle == MPI_MINLOC, type, in, inout, bytes);
}
