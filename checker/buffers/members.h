/* members.h: holds the fields of a struct datatype against the members of a C struct or a Fortran
 * derived type. */
#ifndef MPISIM_MEMBERS_H
#define MPISIM_MEMBERS_H

#include "checker/buffers/scopes.h"

struct misfit {
    enum element_fit fit; /* ELEMENT_FITS if there is none; otherwise the first of the worst */
    int64_t offset;
    const char *given;
    const char *member, *declared; /* NULL if no member starts at that offset */
};

struct misfit members_misfit(Dwarf_Die structure, const struct use_field *fields, int count);

#endif
