#include "checker/buffers/elements.h"

#include "core/common/basic.h"

#include <glib.h>

static enum element_kind kind_of(const struct basic *basic)
{
    switch (basic->family) {
    case FAMILY_OTHER:
    case FAMILY_BYTE:
        return ELEMENT_UNKNOWN;
    case FAMILY_FLOATING:
    case FAMILY_COMPLEX:
        /* Where a compiler has no such type, programs keep half precision in integers. */
        return basic->format == FORMAT_HALF ? ELEMENT_UNKNOWN : ELEMENT_REAL;
    case FAMILY_LOGICAL:
    case FAMILY_MULTI_LANGUAGE:
        return ELEMENT_INTEGER;
    default:
        if (basic->size == 1)
            return ELEMENT_CHARACTER;
        return basic->format < FORMAT_UINT8 ? ELEMENT_SIGNED : ELEMENT_UNSIGNED;
    }
}

struct element element_of_datatype(uint32_t type)
{
    const struct basic *basic = basic_find(type);
    const struct basic *index = basic;
    if ((!basic && !basic_split_pair(type, &basic, &index)) || basic != index)
        return (struct element){ELEMENT_UNKNOWN};
    return (struct element){kind_of(basic), basic->size / basic_parts(basic), basic_name(type)};
}

struct element element_of_fortran(uint32_t type)
{
    const struct basic *basic = basic_find(type);
    if (!basic)
        return (struct element){ELEMENT_UNKNOWN};
    struct element element = element_of_datatype(type);
    const char *word = basic->family == FAMILY_FLOATING  ? "real"
                       : basic->family == FAMILY_COMPLEX ? "complex"
                       : basic->family == FAMILY_LOGICAL ? "logical"
                                                         : "integer";
    g_autofree char *name = g_strdup_printf("%s(kind=%d)", word, (int)element.bytes);
    element.name = g_intern_string(name);
    return element;
}

enum element_fit element_fit(struct element declared, struct element given, int64_t data_bytes)
{
    if (declared.kind == ELEMENT_UNKNOWN || given.kind == ELEMENT_UNKNOWN || declared.bytes <= 1)
        return ELEMENT_FITS;
    /* Programs use the character types as they do MPI_BYTE, for whole values of any type. */
    if (given.kind == ELEMENT_CHARACTER)
        return data_bytes % declared.bytes == 0 ? ELEMENT_FITS : ELEMENT_FITS_LOOSELY;
    if (declared.bytes != given.bytes ||
        (declared.kind == ELEMENT_REAL) != (given.kind == ELEMENT_REAL))
        return ELEMENT_DIFFERS;
    bool signs_differ = declared.kind != given.kind && declared.kind != ELEMENT_INTEGER &&
                        given.kind != ELEMENT_INTEGER;
    return signs_differ ? ELEMENT_FITS_LOOSELY : ELEMENT_FITS;
}
