/* snapshot.h: a hash of a buffer's contents, to tell later whether they have changed. */
#ifndef MPISIM_SNAPSHOT_H
#define MPISIM_SNAPSHOT_H

#include "core/rank/datatype.h"

/* So many bytes from the buffer's start are covered. */
enum { SNAPSHOT_QUICK_BYTES = 4096, SNAPSHOT_THOROUGH_BYTES = 64 << 20 };

struct snapshot {
    int64_t bytes;
    uint64_t hash;
};

struct snapshot snapshot_take(struct buffer buffer, bool thorough);
bool snapshot_matches(struct snapshot snapshot, struct buffer buffer);

#endif
