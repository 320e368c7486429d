/* debug_info.h: what an executable or a library says about one of its addresses. */
#ifndef MPISIM_DEBUG_INFO_H
#define MPISIM_DEBUG_INFO_H

#include "checker/findings/symbols.h"

#include <glib.h>

/* Appends at least one struct frame: the inlined calls at the address, innermost first, and then
 * the function that holds them. Only `function`, `path` and `line` are set, as far as known.
 * With `names_only`, it reads just the symbol table. */
void debug_info_frames(const char *module_path, uint64_t address, bool names_only, GArray *frames);

#endif
