/* snapshot.h: a hash of a buffer's contents, to tell later whether they have changed. */
#ifndef MPISIM_SNAPSHOT_H
#define MPISIM_SNAPSHOT_H

#include "core/rank/datatype/datatype.h"

/* Of a buffer that is hashed in pieces of `piece_count` elements. The snapshots of whole pieces add
 * up to that of the buffer that they make. */
uint64_t snapshot_of(struct buffer buffer, int64_t piece_count);

#endif
