#include "core/rank/buffers/checksum.h"

#include "core/rank/buffers/wide_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { PACKED_BYTES = 4096 };

static uint64_t hash_dense(const void *data, int64_t bytes)
{
    return wide_hash_is_possible() ? wide_hash(data, bytes) : XXH3_64bits(data, bytes);
}

static uint64_t hash_scattered(struct buffer buffer, int64_t skip, int64_t bytes)
{
    unsigned char packed[PACKED_BYTES];
    uint64_t hash = 0;
    for (int64_t done = 0; done < bytes; done += PACKED_BYTES) {
        int64_t length = smaller(bytes - done, PACKED_BYTES);
        buffer_pack(buffer, skip + done, length, packed);
        hash = XXH3_64bits_withSeed(packed, length, hash);
    }
    return hash;
}

uint64_t checksum_of(struct buffer buffer, int64_t piece_count)
{
    const struct datatype *type = buffer.type;
    int64_t bytes = piece_count * type->size;
    uint64_t sum = 0;
    for (int64_t first = 0; first < buffer.count; first += piece_count) {
        intptr_t start = (intptr_t)buffer.address + first * type->extent + type->true_lb;
        uint64_t hash = type->dense ? hash_dense(as_pointer(start), bytes)
                                    : hash_scattered(buffer, first * type->size, bytes);
        /* With the address, or two pieces could change places unnoticed. */
        sum += XXH3_64bits_withSeed(&hash, sizeof hash, start);
    }
    return sum;
}
