/* spelling.h: the type of a buffer argument, from how the call is written in the source.
 * Heap memory has no type of its own, and an optimised program keeps no pointer where it could be
 * read; but the expression that names the buffer always has one. A cast hides it, on purpose. */
#ifndef MPISIM_SPELLING_H
#define MPISIM_SPELLING_H

#include "checker/buffers/scopes.h"

struct spelling {
    const char *expression; /* NULL if the source does not tell */
    Dwarf_Die type;         /* of what it points to */
    bool holds_pointers;    /* that type is a C pointer */
    const char *datatype;   /* the argument that gives the buffer's datatype, as it is written */
    const char *text;       /* the buffer's argument, even if its type is not known; or NULL */
};

/* Never NULL, and never freed. `argument` is the parameter's name in the standard. */
const struct spelling *spelling_of(const struct site *site, const char *argument);

/* The same from `text`, which follows a call's opening bracket. Positions count from 0. */
struct spelling spelling_parse(const char *text, const struct scope *scope, unsigned position,
                               unsigned datatype_position);

#endif
