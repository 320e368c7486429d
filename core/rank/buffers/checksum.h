/* checksum.h: a hash of a buffer's contents, to tell later whether they have changed. */
#ifndef MPISIM_CHECKSUM_H
#define MPISIM_CHECKSUM_H

#include "core/rank/datatype/datatype.h"

/* Of a buffer that is hashed in pieces of `piece_count` elements. The checksums of whole pieces add
 * up to that of the buffer that they make. */
uint64_t checksum_of(struct buffer buffer, int64_t piece_count);

#endif
