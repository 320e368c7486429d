#include "core/rank/guard/snapshot.h"

#include "core/rank/memory.h"
#include "core/rank/valgrind.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Part of the buffer's packed stream: where it lies, or else packed into `scratch`. */
static const void *stream_part(struct buffer buffer, int64_t skip, int64_t bytes, void *scratch)
{
    if (buffer.type->dense)
        return (const char *)buffer.address + buffer.type->true_lb + skip;
    buffer_pack(buffer, skip, bytes, scratch);
    return scratch;
}

static uint64_t hash_rest(const struct snapshot *snapshot, struct buffer buffer)
{
    unsigned char scratch[SNAPSHOT_COPY_BYTES];
    uint64_t hash = 0;
    for (int64_t done = 0; done < snapshot->hashed; done += SNAPSHOT_COPY_BYTES) {
        int64_t bytes = smaller(snapshot->hashed - done, SNAPSHOT_COPY_BYTES);
        const void *part = stream_part(buffer, snapshot->copied + done, bytes, scratch);
        hash = XXH3_64bits_withSeed(part, bytes, hash);
    }
    return hash;
}

void snapshot_take(struct snapshot *snapshot, struct buffer buffer, bool thorough)
{
    /* Valgrind would blame the program when unwritten bytes of a receive buffer are compared. */
    int64_t bytes = under_valgrind() ? 0 : buffer_bytes(buffer);
    snapshot->copied = smaller(bytes, SNAPSHOT_COPY_BYTES);
    snapshot->hashed = thorough ? smaller(bytes, SNAPSHOT_HASH_BYTES) - snapshot->copied : 0;
    if (bytes == 0)
        return;
    if (snapshot->capacity < snapshot->copied) {
        snapshot->capacity = snapshot->copied;
        snapshot->copy = memory_resize(snapshot->copy, snapshot->capacity, 1);
    }
    buffer_pack(buffer, 0, snapshot->copied, snapshot->copy);
    if (snapshot->hashed > 0)
        snapshot->hash = hash_rest(snapshot, buffer);
}

bool snapshot_matches(const struct snapshot *snapshot, struct buffer buffer)
{
    if (snapshot->copied == 0)
        return true;
    unsigned char scratch[SNAPSHOT_COPY_BYTES];
    const void *now = stream_part(buffer, 0, snapshot->copied, scratch);
    return memcmp(snapshot->copy, now, snapshot->copied) == 0 &&
           (snapshot->hashed == 0 || snapshot->hash == hash_rest(snapshot, buffer));
}

void snapshot_clear(struct snapshot *snapshot)
{
    free(snapshot->copy);
    *snapshot = (struct snapshot){0};
}
