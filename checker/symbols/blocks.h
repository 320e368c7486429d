/* blocks.h: the functions and blocks of a compilation unit that lie around an address.
 * Each unit is read once, and its index is never freed. */
#ifndef MPISIM_BLOCKS_H
#define MPISIM_BLOCKS_H

#include <elfutils/libdw.h>
#include <glib.h>

/* The entries (Dwarf_Die), from the innermost block to the unit. The caller unrefs the array. */
GArray *blocks_around(Dwarf_Die *unit, Dwarf_Addr address);

#endif
