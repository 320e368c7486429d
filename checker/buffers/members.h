/* members.h: whether a struct datatype describes the members of the struct that it is used for. */
#ifndef MPISIM_MEMBERS_H
#define MPISIM_MEMBERS_H

#include "checker/buffers/scopes.h"

struct misfit {
    enum element_fit fit;
    int64_t offset;       /* from the start of the buffer */
    const char *given;    /* the basic datatype there */
    const char *member;   /* NULL for padding */
    const char *declared; /* the member's type */
    bool is_partial;      /* the datatype has more fields than were listed */
};

/* The worst misfit between the fields of a buffer and an array of `type`, if that is a struct. */
struct misfit members_compare(Dwarf_Die type, const struct buffer_field fields[], int count);

#endif
