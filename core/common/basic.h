/* basic.h: the facts about each predefined datatype, found by its value in the standard ABI. */
#ifndef MPISIM_BASIC_H
#define MPISIM_BASIC_H

#include "core/common/base.h"

/* The groups by which MPI 5.0, 6.9.2 says which reductions a type allows. */
enum basic_family {
    FAMILY_OTHER,
    FAMILY_CHARACTER,
    FAMILY_C_INTEGER,
    FAMILY_FORTRAN_INTEGER,
    FAMILY_MULTI_LANGUAGE,
    FAMILY_FLOATING,
    FAMILY_COMPLEX,
    FAMILY_LOGICAL,
    FAMILY_BYTE,
};

/* How the machine holds a value; for a complex type, each of its two parts. */
enum basic_format {
    FORMAT_INT8,
    FORMAT_INT16,
    FORMAT_INT32,
    FORMAT_INT64,
    FORMAT_INT128,
    FORMAT_UINT8,
    FORMAT_UINT16,
    FORMAT_UINT32,
    FORMAT_UINT64,
    FORMAT_HALF,
    FORMAT_FLOAT,
    FORMAT_DOUBLE,
    FORMAT_LONG_DOUBLE,
    FORMAT_QUAD,
    FORMATS,
};

/* IEEE binary128: Fortran's REAL*16, and external32's long double. */
typedef float quad __attribute__((mode(TF)));

struct basic {
    const char *name;
    const void *handle;
    enum basic_family family;
    enum basic_format format;
    int size, external32_size;
};

/* A value and an index, for MPI_MINLOC and MPI_MAXLOC. */
struct named_pair {
    const char *name;
    const void *handle, *value, *index;
};

extern const struct basic basics[];
extern const size_t basic_count;
extern const struct named_pair named_pairs[];
extern const size_t named_pair_count;

/* The ABI value of a predefined handle. */
static inline uint32_t abi_value(const void *handle)
{
    return (uint32_t)(uintptr_t)handle;
}

/* NULL for a pair, and for any number that names no datatype. */
const struct basic *basic_find(uint32_t type);

/* A number that stands for a pair with no name, wherever an ABI value may. */
static inline uint32_t basic_unnamed_pair(uint32_t value, uint32_t index)
{
    return value << 16 | index;
}

/* Whether `type` is a pair, named or not; if so, sets its parts. */
bool basic_split_pair(uint32_t type, const struct basic **value, const struct basic **index);

/* The name of a basic type or a pair, for a finding. Safe for any number. */
const char *basic_name(uint32_t type);

static inline int basic_parts(const struct basic *basic)
{
    return basic->family == FAMILY_COMPLEX ? 2 : 1;
}

#endif
