/* arrays.h: the variable-length arrays of the calling thread.
 * Debug information seldom keeps their sizes. But the compiler fills each new one with the pattern
 * of core/wire/unset.h by a call of memset, which a watched program passes on. */
#ifndef MPISIM_ARRAYS_H
#define MPISIM_ARRAYS_H

#include "core/common/intervals.h"

/* The record of the live one that holds the address, or NULL. */
const struct range *arrays_find(intptr_t address);

#endif
