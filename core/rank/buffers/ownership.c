#include "core/rank/buffers/ownership.h"

#include "core/rank/buffers/allocator.h"
#include "core/rank/buffers/checksum.h"
#include "core/rank/buffers/claims.h"
#include "core/rank/buffers/coverage.h"
#include "core/rank/buffers/frames.h"
#include "core/rank/buffers/freed_send.h"
#include "core/rank/buffers/storage.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/call/valgrind.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/process/session.h"
#include "core/rank/thread/accesses.h"
#include "core/rank/transport/link.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/single_threaded.h>

enum { SPARE_LIMIT = 64 };

/* A loop often has few buffers, which take turns. */
enum { KEPT_TRIED = 4 };

struct guard {
    struct buffer_claim claim;
    struct claims *home;          /* NULL once its memory is gone */
    struct activation activation; /* that the memory belongs to, if it is on the stack */
    /* The elements that are hashed and marked in the filter, and how many of them at a time. */
    int64_t covered_count, piece_count;
    uint64_t checksum;
    site_id site;
    call_id taken_in;
    const char *call;
    const char *role;
    release_handler *on_release;
    void *release_context;
    uint32_t ticket; /* of a send whose request was freed, or 0 */
    bool is_marked;
    bool touched;  /* a load or store of it has been reported */
    bool measured; /* it has been cut to its variable */
    bool asking;   /* a thread is waiting for that */
    bool ended;    /* and another has ended it meanwhile */
    struct guard *next;
};

static struct claims pending, pinned;
static struct guard *spares;
static int spare_count;

static struct guard *guard_of(struct buffer_claim *claim)
{
    return claim ? CONTAINER_OF(claim, struct guard, claim) : NULL;
}

static struct guard *holder_of(struct range range)
{
    struct buffer_claim *claim =
        pending.count ? claims_clash_range(&pending, range, ACCESS_WRITE) : NULL;
    return guard_of(claim || !pinned.count ? claim
                                           : claims_clash_range(&pinned, range, ACCESS_WRITE));
}

/* Nearly every block is of no concern to MPI, and this finds that out without the lock. */
static bool may_be_held(struct range block)
{
    return !__libc_single_threaded || claims_reach(&pending, block) || claims_reach(&pinned, block);
}

/* What was left pending at the end of MPI has been reported as that. */
static bool mpi_is_in_use(void)
{
    return link_is_open() && (lifecycle_world_is_active() || session_count() > 0);
}

static void notice_release(struct range block, const char *function, const void *caller)
{
    if (accesses_are_kept())
        accesses_note_free(block);
    if (pending.count + pinned.count == 0 || !may_be_held(block) || call_current() ||
        !mpi_is_in_use())
        return;
    struct call call;
    call_begin_aside(&call, caller);
    guard_check_release(block, function);
    call_end(&call, MPI_SUCCESS);
}

void ownership_listen(void)
{
    atomic_store_explicit(&allocator_listener,
                          pending.count + pinned.count || accesses_are_kept() ? notice_release
                                                                              : NULL,
                          memory_order_relaxed);
}

static struct guard *hold(struct claims *home, struct buffer buffer, enum access access,
                          const char *role)
{
    struct guard *guard = spares;
    if (guard) {
        spares = guard->next;
        spare_count--;
    } else {
        guard = memory_new(1, sizeof *guard);
    }
    guard->home = home;
    guard->site = call_site();
    guard->taken_in = call_identify();
    guard->call = call_current()->info->name;
    guard->role = role;
    guard->on_release = NULL;
    guard->ticket = 0;
    guard->touched = guard->measured = guard->asking = guard->ended = false;
    guard->is_marked = false;
    object_retain(&buffer.type->object);
    claims_add(home, &guard->claim, buffer, access);
    ownership_listen();

    const struct activation *activation = frames_find(guard->claim.whole.interval.range.start);
    guard->activation.thread = NULL;
    if (activation)
        guard->activation = *activation;
    return guard;
}

static void mark(const struct guard *guard, int change)
{
    struct buffer piece = guard->claim.buffer;
    piece.count = guard->piece_count;
    for (int64_t done = 0; done < guard->covered_count; done += piece.count) {
        watch_mark_buffer(piece, guard->claim.access, change);
        piece.address = as_pointer((intptr_t)piece.address + piece.count * piece.type->extent);
    }
}

/* Valgrind would blame the program when bytes that it never wrote are compared. */
static uint64_t contents_of(const struct guard *guard)
{
    struct buffer covered = guard->claim.buffer;
    covered.count = guard->covered_count;
    return under_valgrind() ? 0 : checksum_of(covered, guard->piece_count);
}

static void let_go(struct guard *guard)
{
    if (guard->is_marked)
        mark(guard, -1);
    claims_remove(guard->home, &guard->claim);
    guard->home = NULL;
    ownership_listen();
}

static void begin_checks(struct guard *guard, struct buffer buffer, enum access access)
{
    guard->covered_count = guard->piece_count = coverage_of(buffer, access, guard->site);
    guard->checksum = contents_of(guard);
    guard->is_marked = watch_is_on;
    if (guard->is_marked)
        mark(guard, 1);
}

struct guard *guard_take(struct buffer buffer, enum access access)
{
    if (buffer_bytes(buffer) == 0)
        return NULL;
    struct guard *guard =
        hold(&pending, buffer, access, access == ACCESS_READ ? "send buffer" : "receive buffer");
    begin_checks(guard, buffer, access);
    return guard;
}

/* The count of a receive may reach past its variable, and what lies there is not MPI's (3.2.4).
 * Returns whether the guard has shrunk, or is gone. */
static bool cut_to_variable(struct guard *guard)
{
    if (guard->measured || guard->claim.access != ACCESS_WRITE)
        return false;
    guard->measured = guard->asking = true;
    struct buffer buffer = storage_measure(guard->claim.buffer);
    guard->asking = false;
    if (guard->ended) {
        guard_forget(guard);
        return true;
    }
    if (!guard->home || buffer.count == guard->claim.buffer.count)
        return !guard->home;
    if (!watch_is_on && contents_of(guard) != guard->checksum)
        call_gap("the buffer of %s was not checked for changes, since its count exceeds its array",
                 guard->call);
    let_go(guard);
    /* One byte stands for a variable that is smaller than one element. */
    if (buffer.count == 0) {
        char *first = (char *)buffer.address + buffer.type->true_lb;
        object_release(&buffer.type->object);
        buffer = (struct buffer){first, 1, datatype_predefined(MPI_BYTE)};
        object_retain(&buffer.type->object);
    }
    guard->home = &pending;
    claims_add(&pending, &guard->claim, buffer, ACCESS_WRITE);
    ownership_listen();
    begin_checks(guard, buffer, ACCESS_WRITE);
    return true;
}

struct guard *guard_pin(struct range range, const char *role)
{
    if (range.end <= range.start)
        return NULL;
    struct buffer buffer = {(void *)range.start, range.end - range.start, /* NOLINT */
                            datatype_predefined(MPI_BYTE)};
    return hold(&pinned, buffer, ACCESS_READ, role);
}

void guard_handle_release(struct guard *guard, release_handler *handler, void *context)
{
    if (!guard)
        return;
    guard->on_release = handler;
    guard->release_context = context;
}

/* Only the simulator knows whether the buffer of a freed request is the program's again. */
static bool hands_over(struct guard *guard, enum freed_send_event event)
{
    if (!guard || !guard->ticket || !guard->home)
        return false;
    freed_send_tell(guard->ticket, event);
    let_go(guard);
    return true;
}

void ownership_set_ticket(struct guard *guard, uint32_t ticket)
{
    guard->ticket = ticket;
}

void ownership_give_up(struct guard *guard)
{
    hands_over(guard, FREED_SEND_UNWATCHED);
    guard_forget(guard);
}

static void report_since_start(const struct guard *guard, struct lost_buffer_rules rule)
{
    call_fault_at(rule,
                  AT(.here = site_in_call(guard->site, guard->taken_in), .noticed = call_site()),
                  .role = guard->role);
}

bool guard_is_alive(struct guard *guard)
{
    if (guard && guard->home && guard->activation.thread &&
        activation_has_returned(&guard->activation) &&
        !hands_over(guard, FREED_SEND_OUT_OF_SCOPE)) {
        report_since_start(guard, RULE_BUFFER_OUT_OF_SCOPE);
        let_go(guard);
    }
    return !guard || guard->home;
}

bool guard_inspect(struct guard *guard)
{
    bool alive = guard_is_alive(guard);
    if (guard && guard->home == &pending && contents_of(guard) != guard->checksum &&
        !hands_over(guard, FREED_SEND_CHANGED) && !cut_to_variable(guard))
        report_since_start(guard, RULE_BUFFER_CHANGED);
    return alive;
}

void guard_accept_contents(struct guard *guard)
{
    if (guard && guard->home)
        guard->checksum = contents_of(guard);
}

bool guard_return(struct guard *guard)
{
    bool alive = guard_inspect(guard);
    guard_forget(guard);
    return alive;
}

void guard_abandon(struct guard *guard)
{
    if (guard && guard->home)
        call_gap("the %s of %s was not checked after its request was freed", guard->role,
                 guard->call);
    guard_forget(guard);
}

static bool are_alike(const struct guard *a, const struct guard *b)
{
    return a->home && b->home && a->site == b->site && a->claim.access == b->claim.access &&
           a->claim.buffer.type == b->claim.buffer.type && a->piece_count == b->piece_count &&
           a->covered_count == a->claim.buffer.count && b->covered_count == b->claim.buffer.count &&
           a->is_marked == b->is_marked && a->activation.thread == b->activation.thread &&
           (!a->activation.thread ||
            a->activation.caller.return_slot == b->activation.caller.return_slot);
}

/* Whether `kept` now stands for the other too: it has the same bytes, or goes on with them. */
static bool absorbs(struct guard *kept, struct guard *other)
{
    if (!are_alike(kept, other))
        return false;
    struct buffer buffer = kept->claim.buffer, more = other->claim.buffer;
    if (buffer.address == more.address && buffer.count == more.count)
        return kept->checksum == other->checksum;
    if (!buffer.type->dense ||
        kept->claim.whole.interval.range.end != other->claim.whole.interval.range.start)
        return false;
    buffer.count += more.count;
    claims_remove(kept->home, &kept->claim);
    claims_add(kept->home, &kept->claim, buffer, other->claim.access);
    kept->covered_count = buffer.count;
    kept->checksum += other->checksum;
    kept->touched |= other->touched;
    other->is_marked = false;
    return true;
}

void guard_keep(struct guard **kept, struct guard *guard)
{
    if (!guard)
        return;
    guard->measured = true; /* only a receive may have too large a count */
    struct guard *each = *kept;
    for (int tried = 0; each && tried < KEPT_TRIED; tried++, each = each->next) {
        if (absorbs(each, guard)) {
            guard_forget(guard);
            return;
        }
    }
    guard->next = *kept;
    *kept = guard;
}

void guard_return_kept(struct guard **kept)
{
    for (struct guard *guard; (guard = *kept); guard_return(guard))
        *kept = guard->next;
}

void guard_forget(struct guard *guard)
{
    if (!guard)
        return;
    if (guard->home)
        let_go(guard);
    guard->ended = true;
    if (guard->asking)
        return;
    object_release(&guard->claim.buffer.type->object);
    if (spare_count == SPARE_LIMIT) {
        /* Freed memory is part of the fingerprint of a polling loop. */
        explicit_bzero(&guard->taken_in, sizeof guard->taken_in);
        free(guard);
        return;
    }
    guard->next = spares;
    spares = guard;
    spare_count++;
}

static void report_intrusion(const struct guard *owner, struct intrusion_rules rule,
                             const char *action)
{
    call_fault_with(rule, .owned = site_in_call(owner->site, owner->taken_in), .action = action,
                    .role = owner->role, .owner = owner->call);
}

/* Memory of a frame that has returned now belongs to another, which is not at fault. */
static bool is_blameless(struct guard *owner)
{
    return owner && (!guard_is_alive(owner) || cut_to_variable(owner));
}

static struct guard *owner_of(struct buffer buffer, enum access access)
{
    if (pending.count == 0 || buffer.count == 0)
        return NULL;
    /* The reply to a freed send may be received into its buffer. */
    struct guard *owner;
    while (is_blameless(owner = guard_of(claims_clash(&pending, buffer, access))) ||
           hands_over(owner, FREED_SEND_UNWATCHED))
        continue;
    return owner;
}

void ownership_check(struct buffer buffer, enum access access, const char *argument)
{
    struct guard *owner = owner_of(buffer, access);
    if (owner && access == ACCESS_WRITE)
        owner = owner_of(storage_measure(buffer), access);
    if (owner)
        call_fault_with(RULE_BUFFER_IN_USE, .owned = site_in_call(owner->site, owner->taken_in),
                        .argument = argument, .role = owner->role, .owner = owner->call);
}

void ownership_check_access(struct range range, enum access access)
{
    struct guard *owner;
    do {
        owner = guard_of(claims_clash_range(&pending, range, access));
        if (!owner || owner->touched || !mpi_is_in_use())
            return;
    } while (is_blameless(owner) || hands_over(owner, FREED_SEND_WRITTEN));
    owner->touched = true;
    report_intrusion(owner, RULE_BUFFER_ACCESSED, access == ACCESS_READ ? "read" : "written");
}

intptr_t ownership_next_clash(intptr_t address, enum access access)
{
    intptr_t next = claims_next(&pending, address, ACCESS_WRITE);
    return access == ACCESS_READ ? next
                                 : smaller(next, claims_next(&pending, address, ACCESS_READ));
}

void guard_check_release(struct range range, const char *function)
{
    for (struct guard *owner; (owner = holder_of(range));) {
        if (hands_over(owner, FREED_SEND_RELEASED))
            continue;
        if (owner->on_release)
            owner->on_release(owner->release_context, function);
        else
            report_intrusion(owner, RULE_BUFFER_FREED, function);
        let_go(owner);
    }
}
