/* transfer.c: puts, gets and atomic updates. Each is applied, whole, when it reaches its target. */
#include "core/common/basic.h"
#include "core/common/reduce.h"
#include "core/world/rma/state.h"

#include <mpi.h>

struct rma_transfer {
    struct operation *operation;
    struct pair *pair;
    struct window_step fields;
    struct range *runs;
    struct payload data;
    vtime arrival;
    struct window_access *access; /* held */
    struct clock *stamp;          /* what the origin knew, if it may be setting a flag */
    struct claim claim;
    GList link;
};

static bool access_memory(struct world *world, const struct rma_transfer *transfer, bool write,
                          unsigned char *data)
{
    const struct window_member *target = transfer->pair->target;
    if (!target->shared)
        return target->exposed && target->process->state == PROCESS_RUNNING &&
               world->setup.host->access(world->setup.host, target->process, write, transfer->runs,
                                         transfer->fields.run_count, data);
    for (uint32_t i = 0; i < transfer->fields.run_count; i++) {
        struct range run = transfer->runs[i];
        unsigned char *memory = world->setup.heap->base + run.start;
        memcpy(write ? memory : data, write ? data : memory, run.end - run.start);
        data += run.end - run.start;
    }
    return true;
}

/* Turns the origin's data into what the target holds afterwards. False if that is `old`. */
static bool combine(const struct window_step *fields, const unsigned char *old, unsigned char *data,
                    size_t bytes)
{
    if (fields->flags & STEP_COMPARES && memcmp(old, data + bytes, bytes) != 0)
        return false;
    if (fields->op != (uintptr_t)MPI_REPLACE && reduce_supported(fields->op, fields->type))
        reduce_apply(fields->op, fields->type, old, data, bytes);
    return memcmp(old, data, bytes) != 0;
}

/* `old` is NULL if the transfer changed the target. */
static void note_in_spins(const struct rma_transfer *transfer, const unsigned char *old)
{
    struct pair *pair = transfer->pair;
    struct operation *operation = transfer->operation;
    uint64_t value = 0;
    bool is_flag = old && operation->bytes <= FLAG_BYTES;
    if (is_flag)
        memcpy(&value, old, operation->bytes);
    spin_note_transfer(&pair->lock_spin, transfer->runs->start, is_flag ? &value : NULL);
    spin_note_transfer(&pair->atomic_spin, transfer->runs->start, is_flag ? &value : NULL);
    if (operation->poll && !pair->atomic_spin.saw_news)
        operation->result.flags |= COMPLETION_NOTHING;
}

/* False if the target's memory is not there. */
static bool move_data(struct world *world, struct rma_transfer *transfer)
{
    const struct window_step *fields = &transfer->fields;
    struct operation *operation = transfer->operation;
    size_t bytes = operation->bytes;
    unsigned char *data = payload_data(world->setup.heap, &transfer->data);
    if (!fields->type && fields->flags & STEP_WRITES) {
        note_in_spins(transfer, NULL);
        return access_memory(world, transfer, true, data);
    }

    unsigned char *old = world_payload(world, &operation->result.payload, bytes);
    if (!old)
        return true;
    if (!access_memory(world, transfer, false, old))
        return false;
    bool changes = fields->flags & STEP_WRITES && combine(fields, old, data, bytes);
    operation->only_looks &= !changes;
    if (!changes && fields->flags & STEP_WRITES && fields->flags & STEP_FETCHES)
        resource_note_in_vain(world, &transfer->claim, (int)(uintptr_t)MPI_NO_OP);
    note_in_spins(transfer, changes || !(fields->flags & STEP_FETCHES) ? NULL : old);
    if (fields->type && fields->flags & STEP_FETCHES)
        causality_deliver(world, operation, transfer->pair->target->flags_set);
    if (fields->flags & STEP_FETCHES && !(fields->flags & STEP_IN_FENCE))
        signal_depend(world, operation, &transfer->pair->target->written, EDGE_DATA);
    return !changes || access_memory(world, transfer, true, data);
}

static void apply(struct world *world, struct rma_transfer *transfer)
{
    struct operation *operation = transfer->operation;
    struct window_member *target = transfer->pair->target;
    bool fetches = transfer->fields.flags & STEP_FETCHES;
    /* The end of a target has been reported already, and its memory goes at a real time. */
    if (target->process->state != PROCESS_RUNNING && world->faulted)
        return;
    if (!move_data(world, transfer))
        operation->result.error =
            world_fault(world, RULE_RMA_TARGET_MEMORY_GONE, operation_location(operation),
                        .target = DECIMAL(target->rank));
    if (!fetches || operation->result.error)
        payload_release(world->setup.heap, &operation->result.payload);
    payload_release(world->setup.heap, &transfer->data);
    clock_join(&target->flags_set, transfer->stamp);
    causality_set_flag(world, target->process, transfer->stamp);
    /* An owner that is polling may leave its loop without a further call. */
    struct thread *owner = process_thread(target->process, 0);
    if (transfer->access->sets_flag && owner->polling.streak > 0)
        signal_show(world, owner, &target->written);
    target->updates += transfer->access->base.kind.writes;
    if (transfer->fields.type && transfer->access->sets_flag)
        transfer->access->update = target->updates;
    if (transfer->fields.type && fetches)
        transfer->pair->fetched = (struct fetched_value){*transfer->runs, target->updates};

    struct route route = transfer->pair->route;
    vtime back =
        route.latency + (fetches ? (vtime)(route.ns_per_byte * (double)operation->bytes) : 0);
    operation_complete(world, operation, world->now + back);
}

static void arrive(struct world *world, struct timer *timer)
{
    apply(world, CONTAINER_OF(timer, struct operation, timer)->detail);
}

static void send_first_atomic(struct world *world, struct pair *pair);

static void atomic_granted(struct world *world, struct claim *claim)
{
    struct rma_transfer *transfer = CONTAINER_OF(claim, struct rma_transfer, claim);
    struct pair *pair = transfer->pair;
    g_queue_unlink(&pair->atomics, &transfer->link);
    apply(world, transfer);
    if (pair->atomics.length > 0)
        send_first_atomic(world, pair);
}

/* A digest of where it goes and of the start of its data, which for a swap is all of it. */
static uint64_t purpose_of(const struct world *world, const struct rma_transfer *transfer)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t words[2] = {0};
    if (transfer->data.bytes > 0)
        memcpy(words, payload_data(world->setup.heap, &transfer->data),
               MIN(transfer->data.bytes, sizeof words));
    return ((uint64_t)transfer->runs->start * odd + words[0]) * odd + words[1];
}

/* Only the oldest atomic of a pair is on its way, so no choice can make one overtake another. */
static void send_first_atomic(struct world *world, struct pair *pair)
{
    struct rma_transfer *transfer = g_queue_peek_head(&pair->atomics);
    const struct window_step *fields = &transfer->fields;
    bool commutes = !(fields->flags & STEP_WRITES) ||
                    (!(fields->flags & STEP_FETCHES) && fields->op != (uintptr_t)MPI_REPLACE);
    transfer->claim = (struct claim){.operation = transfer->operation,
                                     .shared = commutes,
                                     .family = (int)fields->op,
                                     .brief = true,
                                     .purpose = purpose_of(world, transfer),
                                     .granted = atomic_granted};
    resource_claim(world, &pair->target->atomics, &transfer->claim, transfer->arrival);
}

static bool awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct rma_transfer *transfer = operation->detail;
    const struct communicator *communicator = operation->communicator;
    if (!operation->done && transfer->claim.resource)
        resource_awaited(&transfer->claim, ids);
    else
        g_array_append_vals(ids, communicator->processes, communicator->size);
    return operation->done;
}

static void destroy(struct world *world, struct operation *operation)
{
    struct rma_transfer *transfer = operation->detail;
    /* A fetch with a request ends when the origin has the result. */
    if (transfer->access && transfer->access->base.slot != 0)
        transfer->access->base.completion->end = causality_mark(world, operation->thread->process);
    g_clear_pointer(&transfer->access, window_access_release);
    payload_release(world->setup.heap, &transfer->data);
    clock_clear(&transfer->stamp);
    g_free(transfer->runs);
    g_free(transfer);
}

static void send(struct world *world, struct rma_transfer *transfer, vtime at);

static void send_held(struct world *world, struct pair *pair, const struct thread *thread)
{
    for (GList *link; (link = g_queue_pop_head_link(&pair->held));)
        send(world, link->data, larger(thread->clock, world->now));
}

static void waited(struct world *world, struct operation *operation, const struct thread *thread)
{
    const struct rma_transfer *transfer = operation->detail;
    if (transfer->arrival == 0 && !operation->done)
        send_held(world, transfer->pair, thread);
}

static const struct operation_class transfer_class = {
    .kind = OPERATION_OTHER, .awaited = awaited, .destroy = destroy, .waited = waited};

/* Takes the runs and the data out of the entry. False if they do not fit together. */
static bool take_payload(const struct window_call *step, struct rma_transfer *transfer)
{
    const struct window_step *fields = step->fields;
    struct heap *heap = step->world->setup.heap;
    const struct payload *payload = &step->entry->payload;
    uint64_t table_bytes = window_step_table_bytes(fields);
    if (!(transfer->runs = step_runs(step)))
        return false;
    transfer->data = payload_slice(heap, payload, table_bytes, payload->bytes - table_bytes);

    int64_t *bytes = &transfer->operation->bytes;
    for (const struct range *run = transfer->runs; run < transfer->runs + fields->run_count;
         run++) {
        int64_t length;
        if (__builtin_sub_overflow(run->end, run->start, &length) ||
            __builtin_add_overflow(*bytes, length, bytes))
            return false;
    }
    uint64_t copies = fields->flags & STEP_COMPARES ? 2 : 1;
    return !(fields->flags & STEP_WRITES) || transfer->data.bytes == copies * *bytes;
}

/* A run may go on through regions that were attached side by side. */
static bool all_attached(const struct rma_transfer *transfer)
{
    const struct intervals *memory = &transfer->pair->target->memory;
    const struct interval *region = NULL;
    for (uint32_t i = 0; i < transfer->fields.run_count; i++) {
        for (intptr_t at = transfer->runs[i].start; at < transfer->runs[i].end;) {
            if (!region || !range_holds(region->range, at))
                region = intervals_find(memory, (struct range){at, at + 1});
            if (!region)
                return false;
            at = region->range.end;
        }
    }
    return true;
}

/* A new reference to the period at whose end the transfer is complete. */
static struct period *completion_of(const struct rma_transfer *transfer)
{
    struct pair *pair = transfer->pair;
    bool fetches = transfer->fields.flags & STEP_FETCHES;
    if (fetches && transfer->fields.flags & STEP_HAS_REQUEST)
        return g_rc_box_new0(struct period);
    if (!pair->listed) {
        pair->listed = true;
        pair->next_unflushed = pair->origin->unflushed;
        pair->origin->unflushed = pair;
    }
    return period_join(fetches ? &pair->unfetched : &pair->unflushed);
}

/* Plain transfers from one line that complete together count as one, unless they may set flags. */
static bool is_like_latest(const struct rma_transfer *transfer, const struct window_access *access)
{
    const struct window_access *latest = transfer->pair->latest;
    return latest && latest->base.completion == access->base.completion &&
           latest->base.site == access->base.site && latest->sets_flag == access->sets_flag &&
           !latest->base.kind.atomic_group && !access->base.kind.atomic_group &&
           (!access->sets_flag || transfer->fields.flags & STEP_IN_FENCE);
}

static struct window_access *access_for(const struct window_call *step,
                                        const struct rma_transfer *transfer)
{
    const struct window_step *fields = step->fields;
    struct pair *pair = transfer->pair;
    bool writes = fields->flags & STEP_WRITES;
    struct window_access access = {{.references = 1,
                                    .kind = {.writes = writes, .atomic_group = fields->type},
                                    .process = step->self->process,
                                    .site = step->site,
                                    .call = step->thread->call,
                                    .completion = completion_of(transfer)},
                                   writes && transfer->operation->bytes <= FLAG_BYTES};
    if (fields->flags & STEP_FETCHES && fields->flags & STEP_HAS_REQUEST)
        access.base.slot = step->entry->slot;
    if (writes && fields->type && fields->op != (uintptr_t)MPI_REPLACE) {
        access.base.kind.arithmetic = fields->op;
        access.began = causality_mark(step->world, step->self->process);
    }
    if (is_like_latest(transfer, &access)) {
        g_rc_box_release(access.base.completion);
        pair->latest->base.call = 0;
    } else {
        g_clear_pointer(&pair->latest, window_access_release);
        pair->latest = g_memdup2(&access, sizeof access);
    }
    access_retain(&pair->latest->base);
    return pair->latest;
}

/* Where the elements of an atomic transfer's run begin, modulo their size. A pair with a gap inside
 * gives runs that begin in mid-element, and counts as aligned. */
static uint64_t alignment_of(uint32_t type, struct range run)
{
    const struct basic *value = basic_find(type), *index = NULL;
    if (!value && (!basic_split_pair(type, &value, &index) || value->size % index->size != 0))
        return 0;
    return (uintptr_t)run.start % (uintptr_t)(value->size + (index ? index->size : 0));
}

/* Elements are atomic against each other only if they line up (12.7.1), so each stretch of runs
 * with one alignment is an access of its own. The first is `access` itself. */
static void check_atomic_races(const struct window_call *step, const struct rma_transfer *transfer,
                               struct window_access *access)
{
    uint32_t type = step->fields->type, count = step->fields->run_count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint64_t alignment = alignment_of(type, transfer->runs[first]);
        while (end < count && alignment_of(type, transfer->runs[end]) == alignment)
            end++;
        struct window_access *part = access;
        if (first > 0) {
            part = g_memdup2(access, sizeof *access);
            part->base.references = 1;
            g_rc_box_acquire(part->base.completion);
        }
        part->base.kind.atomic_group = alignment << 32 | type;
        race_check(step, transfer->pair->target, part, transfer->runs + first, end - first);
        if (first > 0)
            window_access_release(part);
    }
}

static void record_access(const struct window_call *step, struct rma_transfer *transfer)
{
    const struct window_step *fields = step->fields;
    struct window_access *access = transfer->access = access_for(step, transfer);
    if (fields->type)
        check_atomic_races(step, transfer, access);
    else
        race_check(step, transfer->pair->target, access, transfer->runs, fields->run_count);
    if (!access->base.kind.writes)
        return;
    active_check_write(step, transfer->pair);
    if (transfer->pair->lock.process)
        signal_raise(step->world, step->thread, &transfer->pair->target->written, EDGE_DATA);
    if ((access->sets_flag || fields->type) && !(fields->flags & STEP_IN_FENCE))
        causality_publish(step->world, step->self->process, &transfer->stamp);
    if (access->sets_flag)
        access->issued = causality_mark(step->world, step->self->process);
}

static void send(struct world *world, struct rma_transfer *transfer, vtime at)
{
    struct pair *pair = transfer->pair;
    struct operation *operation = transfer->operation;
    /* Never at this very time: processes that are released now may be running. */
    vtime first_byte = at + larger(pair->route.latency, 1);
    transfer->arrival = larger(first_byte, pair->last_arrival) +
                        (vtime)(pair->route.ns_per_byte * (double)transfer->data.bytes);
    pair->last_arrival = transfer->arrival;
    if (!transfer->fields.type) {
        operation->timer.fire = arrive;
        world_schedule(world, &operation->timer, transfer->arrival);
        return;
    }
    g_queue_push_tail_link(&pair->atomics, &transfer->link);
    if (pair->atomics.length == 1)
        send_first_atomic(world, pair);
}

/* A later transfer that is not held takes the earlier ones along, so atomics keep their order. */
static void send_or_hold(const struct window_call *step, struct rma_transfer *transfer, vtime delay)
{
    struct pair *pair = transfer->pair;
    transfer->link.data = transfer;
    if (pair->lock.process && window_step_may_be_held(step->fields, transfer->data.bytes) &&
        world_decide(step->world, CHOICE_WITHHOLD, transfer->operation, false)) {
        g_queue_push_tail_link(&pair->held, &transfer->link);
        return;
    }
    send_held(step->world, pair, step->thread);
    send(step->world, transfer, transfer->operation->started_at + delay);
}

static void note_use(const struct window_call *step)
{
    struct window *window = step->self->window;
    if (!window->used && step->self->shared)
        for (int rank = 0; rank < window->communicator->size; rank++)
            part_expose(&window->parts[rank]);
    window->used = true;
    window->fence_epoch_used |= step->fields->flags & STEP_IN_FENCE;
}

bool transfer_commit(const struct window_call *step)
{
    struct pair *pair = step_pair(step, step->self->rank, step->fields->target);
    struct operation *operation = pair ? step_operation(step, &transfer_class, NULL) : NULL;
    if (!operation)
        return false;
    struct rma_transfer *transfer = g_new(struct rma_transfer, 1);
    *transfer = (struct rma_transfer){operation, pair, *step->fields};
    operation->detail = transfer;
    if (!take_payload(step, transfer))
        return false;
    bool may_spin = step->fields->type && step->fields->flags & STEP_FETCHES;
    vtime delay = may_spin ? spin_begin_round(step->world, &pair->atomic_spin, operation) : 0;
    operation->poll = may_spin && spin_is_stale(&pair->atomic_spin);
    operation->only_looks = step->fields->flags & STEP_FETCHES;
    operation_announce(step->world, operation);
    note_use(step);

    if (all_attached(transfer)) {
        record_access(step, transfer);
        send_or_hold(step, transfer, delay);
        return true;
    }
    operation->result.error =
        step_fault(step, RULE_RMA_NOT_ATTACHED, .target = DECIMAL(pair->target->rank));
    operation_complete(step->world, operation, operation->started_at);
    return true;
}

void transfer_flush(struct world *world, struct pair *pair)
{
    period_end(&pair->unflushed, world, pair->origin->process);
    period_end(&pair->unfetched, world, pair->origin->process);
}

void transfer_flush_all(struct world *world, struct window_member *origin)
{
    for (; origin->unflushed; origin->unflushed = origin->unflushed->next_unflushed) {
        transfer_flush(world, origin->unflushed);
        origin->unflushed->listed = false;
    }
}

bool transfer_commit_flush(const struct window_call *step)
{
    struct pair *pair = step_pair(step, step->self->rank, step->fields->target);
    if (pair)
        transfer_flush(step->world, pair);
    else
        transfer_flush_all(step->world, step->self);
    causality_share_completion(step->world, step->self->process);
    return true;
}

bool transfer_commit_fetched(const struct window_call *step)
{
    struct pair *only = step_pair(step, step->self->rank, step->fields->target);
    if (only)
        period_end(&only->unfetched, step->world, step->self->process);
    for (struct pair *pair = step->self->unflushed; !only && pair; pair = pair->next_unflushed)
        period_end(&pair->unfetched, step->world, step->self->process);
    causality_share_completion(step->world, step->self->process);
    return true;
}
