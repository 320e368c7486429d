/* debug_info.h: what an executable or a library says about one of its addresses. */
#ifndef MPISIM_DEBUG_INFO_H
#define MPISIM_DEBUG_INFO_H

#include "checker/symbols/symbols.h"

#include <elfutils/libdwfl.h>
#include <glib.h>

/* Appends at least one struct frame: the inlined calls at the address, innermost first, and then
 * the function that holds them. Only `function`, `mention`, `path` and `line` are set, as far as
 * known. With `names_only`, it reads just the symbol table. */
void debug_info_frames(const char *module_path, uint64_t address, bool names_only, GArray *frames);

/* NULL if the file cannot be read. It stays open. */
Dwfl_Module *debug_info_module(const char *path);

/* The compilation unit with that code, or NULL. Changes `*address` to the unit's own for it. */
Dwarf_Die *debug_info_unit(const char *module_path, Dwarf_Addr *address);

/* With -gsplit-dwarf that unit has only the lines, and this one, of a .dwo file, has the rest. */
Dwarf_Die debug_info_whole_unit(Dwarf_Die *unit);

/* The interned absolute path of a file that the unit names. */
const char *debug_info_source_path(Dwarf_Die *unit, const char *file);

/* A numeric attribute, or 0. */
Dwarf_Word debug_info_number(Dwarf_Die *entry, unsigned name);

#endif
