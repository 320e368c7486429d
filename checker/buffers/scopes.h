/* scopes.h: the variables that debug information shows at a place in a program. */
#ifndef MPISIM_SCOPES_H
#define MPISIM_SCOPES_H

#include "checker/buffers/elements.h"
#include "core/wire/buffer_use.h"
#include "core/world/interface/site.h"

#include <elfutils/libdw.h>
#include <glib.h>

struct variable {
    const char *name;
    Dwarf_Die type;
    int line;           /* of its declaration */
    bool is_in_frame;   /* it belongs to the function itself, and not to one around that */
    bool visible;       /* its name can be used at that place */
    enum origin origin; /* ORIGINS if it has no fixed address there */
    int64_t start;
    int64_t bytes; /* 0 if unknown */
};

struct scope {
    GArray *variables; /* innermost first */
    bool fortran;
};

/* Never NULL, and never freed. It has no variables if there is no debug information. */
const struct scope *scope_at(const struct site_frame *frame);

/* What a variable of that type, or an array of them, is made of. */
struct element type_element(Dwarf_Die type);

/* Replace the type by one that it refers to, and return false if there is none. The first looks
 * through typedefs, qualifiers and references. */
bool type_peel(Dwarf_Die *type);
bool type_follow(Dwarf_Die *type);

#endif
