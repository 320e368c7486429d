/* reduce.h: the predefined reduction operations, on packed elements of one predefined datatype.
 * `op` and `type` are values of the standard ABI; a pair type is packed without its padding. */
#ifndef MPISIM_REDUCE_H
#define MPISIM_REDUCE_H

#include "core/common/base.h"

/* Whether reduce_apply can compute `op` on `type`. Safe for any two numbers. */
bool reduce_supported(uint32_t op, uint32_t type);

/* Whether the standard defines `op` on `type`. What is supported but not defined, such as a sum of
 * MPI_CHAR, is what real libraries accept all the same. */
bool reduce_defined(uint32_t op, uint32_t type);

/* "MPI_SUM" and so on; NULL if `op` is no predefined operation. */
const char *reduce_name(uint32_t op);

/* Sets inout[i] = in[i] op inout[i] over the whole elements in `bytes`. Needs no alignment. */
void reduce_apply(uint32_t op, uint32_t type, const void *in, void *inout, size_t bytes);

#endif
