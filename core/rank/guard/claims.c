#include "core/rank/guard/claims.h"

#include "core/rank/memory.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { NEIGHBOUR_LIMIT = 64, PAIR_SLOTS = 1024 };

/* The claims that a buffer lies among, as the keys of its pairs with them. */
struct neighbours_of {
    uint64_t key;
    uint64_t pairs[NEIGHBOUR_LIMIT];
    int count;
};

/* Pairs that interleave without sharing a byte. A halo exchange meets the same ones each step. */
BULKY static uint64_t pairs_apart[PAIR_SLOTS];

static struct claim *claim_of(struct interval *interval)
{
    return interval ? CONTAINER_OF(interval, struct piece, interval)->claim : NULL;
}

static struct intervals *home_of_whole(struct claims *claims, const struct claim *claim)
{
    return &(claim->buffer.type->dense ? claims->exact : claims->loose)[claim->access];
}

void claims_add(struct claims *claims, struct claim *claim, struct buffer buffer,
                enum access access)
{
    claim->buffer = buffer;
    claim->access = access;
    claim->whole.interval.range = buffer_range(buffer);
    claim->whole.claim = claim;
    claim->runs = NULL;
    claim->run_count = 0;
    intervals_add(home_of_whole(claims, claim), &claim->whole.interval);
    claims->count++;
}

void claims_remove(struct claims *claims, struct claim *claim)
{
    claims->count--;
    if (!claim->runs) {
        intervals_remove(home_of_whole(claims, claim), &claim->whole.interval);
        return;
    }
    for (size_t i = 0; i < claim->run_count; i++)
        intervals_remove(&claims->exact[claim->access], &claim->runs[i].interval);
    free(claim->runs);
}

static bool append_run(void *context, intptr_t address, int64_t bytes)
{
    struct claim *claim = context;
    size_t count = claim->run_count++;
    if ((count & (count - 1)) == 0)
        claim->runs = memory_resize(claim->runs, count ? 2 * count : 1, sizeof *claim->runs);
    claim->runs[count] = (struct piece){{.range = {address, address + bytes}}, claim};
    return true;
}

static void split_within(struct claims *claims, struct range range, enum access access)
{
    struct claim *claim;
    while ((claim = claim_of(intervals_find(&claims->loose[access], range)))) {
        intervals_remove(&claims->loose[access], &claim->whole.interval);
        buffer_visit(claim->buffer, 0, buffer_bytes(claim->buffer), append_run, claim);
        for (size_t i = 0; i < claim->run_count; i++)
            intervals_add(&claims->exact[access], &claim->runs[i].interval);
    }
}

static struct claim *find_exactly(struct claims *claims, struct range range, enum access owned_for)
{
    split_within(claims, range, owned_for);
    return claim_of(intervals_find(&claims->exact[owned_for], range));
}

struct claim *claims_clash_range(struct claims *claims, struct range range, enum access access)
{
    struct claim *claim = find_exactly(claims, range, ACCESS_WRITE);
    return claim || access == ACCESS_READ ? claim : find_exactly(claims, range, ACCESS_READ);
}

static uint64_t buffer_key(struct buffer buffer, uint64_t seed)
{
    const struct datatype *type = buffer.type;
    int64_t facts[] = {(intptr_t)buffer.address, buffer.count, (intptr_t)type,
                       type->object.handle,      type->size,   type->true_extent};
    return XXH3_64bits_withSeed(facts, sizeof facts, seed);
}

static bool note_neighbour(void *context, struct interval *interval)
{
    struct neighbours_of *neighbours = context;
    if (neighbours->count == NEIGHBOUR_LIMIT)
        return false;
    neighbours->pairs[neighbours->count++] =
        buffer_key(claim_of(interval)->buffer, neighbours->key);
    return true;
}

static bool all_known_apart(const struct neighbours_of *neighbours)
{
    for (int i = 0; i < neighbours->count; i++)
        if (pairs_apart[neighbours->pairs[i] % PAIR_SLOTS] != neighbours->pairs[i])
            return false;
    return true;
}

struct run_search {
    struct claims *claims;
    enum access owned_for;
    struct claim *found;
};

static bool run_is_unclaimed(void *context, intptr_t address, int64_t bytes)
{
    struct run_search *search = context;
    search->found =
        find_exactly(search->claims, (struct range){address, address + bytes}, search->owned_for);
    return !search->found;
}

static struct claim *find_among_neighbours(struct claims *claims, struct buffer buffer,
                                           enum access owned_for)
{
    struct range range = buffer_range(buffer);
    struct neighbours_of neighbours = {.key = buffer_key(buffer, 0)};
    if (intervals_visit(&claims->exact[owned_for], range, note_neighbour, &neighbours) &&
        intervals_visit(&claims->loose[owned_for], range, note_neighbour, &neighbours) &&
        all_known_apart(&neighbours))
        return NULL;

    struct run_search search = {claims, owned_for, NULL};
    if (buffer_visit(buffer, 0, buffer_bytes(buffer), run_is_unclaimed, &search))
        for (int i = 0; i < neighbours.count; i++)
            pairs_apart[neighbours.pairs[i] % PAIR_SLOTS] = neighbours.pairs[i];
    return search.found;
}

static inline struct claim *find(struct claims *claims, struct buffer buffer, enum access owned_for)
{
    struct range range = buffer_range(buffer);
    struct claim *claim = claim_of(intervals_find(&claims->exact[owned_for], range));
    if (claim && buffer.type->dense)
        return claim;
    if (claim ||
        (claims->loose[owned_for].root && intervals_find(&claims->loose[owned_for], range)))
        return find_among_neighbours(claims, buffer, owned_for);
    return NULL;
}

struct claim *claims_clash(struct claims *claims, struct buffer buffer, enum access access)
{
    struct claim *claim = find(claims, buffer, ACCESS_WRITE);
    return claim || access == ACCESS_READ ? claim : find(claims, buffer, ACCESS_READ);
}

intptr_t claims_next(const struct claims *claims, intptr_t address, enum access owned_for)
{
    struct range rest = {address, INTPTR_MAX};
    const struct interval *exact = intervals_find(&claims->exact[owned_for], rest);
    const struct interval *loose = intervals_find(&claims->loose[owned_for], rest);
    return smaller(exact ? exact->range.start : rest.end, loose ? loose->range.start : rest.end);
}
