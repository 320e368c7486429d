/* reduce.h: the predefined reduction operations, on packed elements of one predefined datatype.
 * `op` and `type` are values of the standard ABI; a pair type is packed without its padding. */
#ifndef MPISIM_REDUCE_H
#define MPISIM_REDUCE_H

#include "core/common/base.h"

/* Whether reduce_apply can compute `op` on `type`. Safe for any two numbers. */
bool reduce_supported(uint32_t op, uint32_t type);

/* Sets inout[i] = in[i] op inout[i] over the whole elements in `bytes`. Needs no alignment. */
void reduce_apply(uint32_t op, uint32_t type, const void *in, void *inout, size_t bytes);

#endif
