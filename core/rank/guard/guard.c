#include "core/rank/guard.h"

#include "core/rank/guard/claims.h"
#include "core/rank/guard/snapshot.h"
#include "core/rank/memory.h"

#include <stdlib.h>

enum {
    NULL_PAGE_BYTES = 4096,
    SPARE_LIMIT = 64,
    USE_COUNTERS = 256,
    USES_HASHED = 16,
};

struct guard {
    struct claim claim;
    struct snapshot snapshot;
    site_id site;
    const char *call;
    struct guard *next_spare;
};

static struct claims pending;
static struct guard *spares;
static int spare_count;

static struct guard *guard_of(struct claim *claim)
{
    return claim ? CONTAINER_OF(claim, struct guard, claim) : NULL;
}

static const char *role(enum access access)
{
    return access == ACCESS_READ ? "send" : "receive";
}

int guard_check(struct buffer buffer, enum access access, const char *argument)
{
    if (buffer_bytes(buffer) == 0)
        return MPI_SUCCESS;
    if (!buffer.address && buffer_range(buffer).start < NULL_PAGE_BYTES)
        return call_fault(RULE_NULL_BUFFER,
                          ARGUMENTS(argument, DECIMAL(buffer.count), datatype_name(buffer.type)));
    if (access == ACCESS_WRITE && !buffer.type->dense && buffer_overlaps_itself(buffer))
        call_fault(RULE_RECEIVE_TYPE_OVERLAPS, ARGUMENTS(argument, datatype_name(buffer.type)));

    struct guard *owner = pending.count ? guard_of(claims_clash(&pending, buffer, access)) : NULL;
    if (owner)
        call_fault_with(RULE_BUFFER_IN_USE, owner->site,
                        ARGUMENTS(argument, role(owner->claim.access), owner->call));
    return MPI_SUCCESS;
}

int guard_check_apart(struct buffer read, struct buffer written)
{
    if (buffer_bytes(read) == 0 || buffer_bytes(written) == 0 ||
        !ranges_meet(buffer_range(read), buffer_range(written)))
        return MPI_SUCCESS;

    struct claims claims = {0};
    struct claim claim;
    claims_add(&claims, &claim, read, ACCESS_READ);
    bool shared = claims_clash(&claims, written, ACCESS_WRITE);
    claims_remove(&claims, &claim);
    if (!shared)
        return MPI_SUCCESS;

    /* Libraries refuse only the same pointer twice, so the call goes on after any other overlap. */
    int error = call_fault(RULE_BUFFERS_OVERLAP, NO_ARGUMENTS);
    return read.address == written.address ? error : MPI_SUCCESS;
}

/* Hashing a long buffer costs as much as sending it, so a call in a loop does it ever less often.
 */
static bool deserves_hash(site_id site)
{
    static uint64_t counters[USE_COUNTERS];
    uint64_t uses = ++counters[site % USE_COUNTERS];
    return uses <= USES_HASHED || (uses & (uses - 1)) == 0;
}

struct guard *guard_take(struct buffer buffer, enum access access)
{
    int64_t bytes = buffer_bytes(buffer);
    if (bytes == 0)
        return NULL;

    struct guard *guard = spares;
    if (guard) {
        spares = guard->next_spare;
        spare_count--;
    } else {
        guard = memory_new(1, sizeof *guard);
    }
    guard->site = call_site();
    guard->call = call_current()->info->name;
    object_retain(&buffer.type->object);
    claims_add(&pending, &guard->claim, buffer, access);
    snapshot_take(&guard->snapshot, buffer,
                  bytes > SNAPSHOT_COPY_BYTES && deserves_hash(guard->site));
    return guard;
}

bool guard_return(struct guard *guard)
{
    if (guard && !snapshot_matches(&guard->snapshot, guard->claim.buffer))
        fault_report(&(struct fault){
            .rule = RULE_BUFFER_CHANGED,
            .arguments = ARGUMENTS(role(guard->claim.access)),
            .places = {place_here(guard->site), place_here(call_site())},
        });
    guard_forget(guard);
    return true;
}

void guard_forget(struct guard *guard)
{
    if (!guard)
        return;
    claims_remove(&pending, &guard->claim);
    object_release(&guard->claim.buffer.type->object);
    if (spare_count == SPARE_LIMIT) {
        snapshot_clear(&guard->snapshot);
        free(guard);
        return;
    }
    guard->next_spare = spares;
    spares = guard;
    spare_count++;
}
