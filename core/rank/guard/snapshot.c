#include "core/rank/guard/snapshot.h"

#include "core/rank/valgrind.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { PIECE_BYTES = 4096 };

static uint64_t hash_scattered(struct buffer buffer, int64_t bytes)
{
    unsigned char piece[PIECE_BYTES];
    uint64_t hash = 0;
    for (int64_t done = 0; done < bytes; done += PIECE_BYTES) {
        int64_t length = smaller(bytes - done, PIECE_BYTES);
        buffer_pack(buffer, done, length, piece);
        hash = XXH3_64bits_withSeed(piece, length, hash);
    }
    return hash;
}

static uint64_t hash_start(struct buffer buffer, int64_t bytes)
{
    if (!buffer.type->dense)
        return hash_scattered(buffer, bytes);
    return XXH3_64bits((const char *)buffer.address + buffer.type->true_lb, bytes);
}

struct snapshot snapshot_take(struct buffer buffer, bool thorough)
{
    /* Valgrind would blame the program when unwritten bytes of a receive buffer are compared. */
    int64_t most = thorough ? SNAPSHOT_THOROUGH_BYTES : SNAPSHOT_QUICK_BYTES;
    int64_t bytes = under_valgrind() ? 0 : smaller(buffer_bytes(buffer), most);
    return (struct snapshot){bytes, hash_start(buffer, bytes)};
}

bool snapshot_matches(struct snapshot snapshot, struct buffer buffer)
{
    return snapshot.hash == hash_start(buffer, snapshot.bytes);
}
