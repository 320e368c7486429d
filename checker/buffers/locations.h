/* locations.h: where debug information says that a variable lies, in terms that a rank reports. */
#ifndef MPISIM_LOCATIONS_H
#define MPISIM_LOCATIONS_H

#include "core/wire/buffer_use.h"

#include <elfutils/libdwfl.h>

struct variable_place {
    enum origin origin; /* ORIGINS if there is no fixed address */
    int64_t offset;
};

/* A function that is in the middle of a call. */
struct frame_layout {
    Dwarf_Addr pc; /* in the call, as its unit counts */
    bool by_llvm;
    struct variable_place base, stack_pointer;
};

struct frame_layout frame_layout_of(Dwfl_Module *module, Dwarf_Die *unit, Dwarf_Die *function,
                                    Dwarf_Addr pc);

/* `frame` is NULL for a variable that does not belong to that function. */
struct variable_place variable_place_of(Dwarf_Die *variable, const struct frame_layout *frame);

#endif
