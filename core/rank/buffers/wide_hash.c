#include "core/rank/buffers/wide_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t wide_hash(const void *data, size_t bytes)
{
    return XXH3_64bits(data, bytes);
}
