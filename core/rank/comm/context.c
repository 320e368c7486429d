#include "core/rank/comm/context.h"

#include "core/rank/call/memory.h"

#include <uthash.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct repetition {
    uint64_t key, count;
    UT_hash_handle hh;
};

static struct repetition *repetitions;

uint64_t context_mix(uint64_t context, uint64_t detail)
{
    const uint64_t both[] = {context, detail};
    return XXH64(both, sizeof both, 0);
}

uint64_t context_of_text(const char *text)
{
    return XXH64(text, strlen(text), 1);
}

uint64_t context_derive(struct comm *parent)
{
    return context_mix(parent->context, ++parent->constructions);
}

uint64_t context_repeat(uint64_t key)
{
    struct repetition *repetition;
    HASH_FIND(hh, repetitions, &key, sizeof key, repetition);
    if (!repetition) {
        repetition = memory_new(1, sizeof *repetition);
        repetition->key = key;
        HASH_ADD(hh, repetitions, key, sizeof key, repetition);
    }
    return context_mix(key, ++repetition->count);
}
