/* elements.h: whether a variable's type and a datatype describe the same kind of number. */
#ifndef MPISIM_ELEMENTS_H
#define MPISIM_ELEMENTS_H

#include "core/common/base.h"

enum element_kind {
    ELEMENT_UNKNOWN, /* a struct, a union or a pointer: it may hold anything */
    ELEMENT_CHARACTER,
    ELEMENT_SIGNED,
    ELEMENT_UNSIGNED,
    ELEMENT_INTEGER, /* whose sign does not matter: a logical, an enumeration or an address */
    ELEMENT_REAL,    /* a complex number counts as two */
};

struct element {
    enum element_kind kind;
    int64_t bytes;
    const char *name;
};

enum element_fit { ELEMENT_FITS, ELEMENT_FITS_LOOSELY, ELEMENT_DIFFERS };

/* Of a predefined datatype, by its ABI value. */
struct element element_of_datatype(uint32_t type);

/* The same, named as the Fortran type that it stands for. */
struct element element_of_fortran(uint32_t type);

/* `data_bytes` is the size of the whole buffer. */
enum element_fit element_fit(struct element declared, struct element given, int64_t data_bytes);

#endif
