/* unset.h: memory that the program has never set.
 * New heap blocks and local variables hold a pattern. A rank that meets it in a buffer says so,
 * which only raises a suspicion: checker/runner/unset.h settles that with another run. */
#ifndef MPISIM_WIRE_UNSET_H
#define MPISIM_WIRE_UNSET_H

#include "core/common/base.h"

/* The byte of GCC's -ftrivial-auto-var-init=pattern, and the int that four of them make. */
#define UNSET_BYTE 0xfe
#define UNSET_INT (-16843010)

/* Whether an int is the pattern, or what a little counting has made of it. */
static inline bool unset_is_near(int64_t value)
{
    enum { REACH = 1 << 16 };
    return value > UNSET_INT - REACH && value < UNSET_INT + REACH;
}

enum unset_use {
    UNSET_REDUCED,
    UNSET_SENT, /* or it lies in the end of an operand, which may be unused */
    UNSET_PRINTED,
    /* A Fortran logical can be filled only with true. So these say how the first reduction of
     * logicals at a site begins. */
    UNSET_TRUE,
    UNSET_FALSE,
    UNSET_USES,
};

struct unset_value {
    uint32_t use;
    int64_t element;
};

#endif
