/* snapshot.h: enough of a buffer's contents to tell later whether they have changed. */
#ifndef MPISIM_SNAPSHOT_H
#define MPISIM_SNAPSHOT_H

#include "core/rank/datatype.h"

/* So many bytes from the buffer's start are copied. What follows is hashed up to the second limit,
 * or left out. */
enum { SNAPSHOT_COPY_BYTES = 4096, SNAPSHOT_HASH_BYTES = 64 << 20 };

/* All zeros at first. It may be taken again and again, and keeps its room until it is cleared. */
struct snapshot {
    unsigned char *copy;
    int64_t capacity, copied, hashed;
    uint64_t hash;
};

void snapshot_take(struct snapshot *snapshot, struct buffer buffer, bool thorough);
bool snapshot_matches(const struct snapshot *snapshot, struct buffer buffer);
void snapshot_clear(struct snapshot *snapshot);

#endif
