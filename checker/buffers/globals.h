/* globals.h: the extents of a module's static variables, from its symbol table. */
#ifndef MPISIM_GLOBALS_H
#define MPISIM_GLOBALS_H

#include "core/common/intervals.h"

struct global {
    struct interval interval; /* as offsets in the module */
    bool is_padded;           /* the variable may be shorter than its symbol */
    const char *symbol;
};

/* The one that holds `offset` and reaches furthest, or NULL. `path` must be interned. */
const struct global *global_at(const char *path, int64_t offset);

#endif
