/* external32.h: the portable data representation: big-endian, in fixed sizes (MPI 5.0, 14.5.2). */
#ifndef MPISIM_EXTERNAL32_H
#define MPISIM_EXTERNAL32_H

#include "core/rank/datatype/datatype.h"

/* The size of one element in it. */
int64_t external32_size(const struct datatype *type);

/* Convert the first `bytes` of the buffer's own packed stream, which must cut no basic type. */
void external32_pack(struct buffer buffer, int64_t bytes, void *stream);
void external32_unpack(struct buffer buffer, int64_t bytes, const void *stream);

#endif
