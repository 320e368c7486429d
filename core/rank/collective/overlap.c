#include "core/rank/collective/overlap.h"

#include "core/rank/buffers/claims.h"
#include "core/rank/call/memory.h"

#include <stdlib.h>

struct held_region {
    struct buffer_claim claim;
    const struct side *side;
};

struct overlap_search {
    struct claims claims;
    struct held_region *held;
    int held_count;
};

/* Adds the side's regions one by one, until one clashes with those added before. */
static int add_side(struct overlap_search *search, const struct side *side, enum access treated_as)
{
    for (int i = 0; i < side->region_count; i++) {
        struct buffer buffer = side->regions[i].buffer;
        if (buffer_bytes(buffer) == 0)
            continue;
        struct buffer_claim *clash = claims_clash(&search->claims, buffer, treated_as);
        if (clash && CONTAINER_OF(clash, struct held_region, claim)->side != side)
            return guard_check_apart(clash->buffer, buffer);
        if (clash)
            return call_fault(side->access == ACCESS_WRITE ? RULE_COLLECTIVE_BLOCKS_OVERLAP
                                                           : RULE_SCATTER_READS_TWICE,
                              .argument = side->name);
        struct held_region *held = &search->held[search->held_count++];
        held->side = side;
        claims_add(&search->claims, &held->claim, buffer, side->access);
    }
    return MPI_SUCCESS;
}

int overlap_check(const struct side *send, const struct side *receive, bool reads_once)
{
    if (send->region_count <= 1 && receive->region_count <= 1)
        return send->region_count && receive->region_count
                   ? guard_check_apart(send->regions->buffer, receive->regions->buffer)
                   : MPI_SUCCESS;

    struct overlap_search search = {
        .held = memory_new(send->region_count + receive->region_count, sizeof *search.held)};
    int error = add_side(&search, send, reads_once ? ACCESS_WRITE : ACCESS_READ);
    if (!error)
        error = add_side(&search, receive, ACCESS_WRITE);
    for (int i = 0; i < search.held_count; i++)
        claims_remove(&search.claims, &search.held[i].claim);
    free(search.held);
    return error;
}
