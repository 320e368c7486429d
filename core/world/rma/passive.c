/* passive.c: locks and MPI_Win_sync (12.5.3, 12.5.4). A lock is held when its call returns. */
#include "core/world/engine/naming.h"
#include "core/world/engine/turn.h"
#include "core/world/rma/state.h"

#include <mpi.h>

enum { SHARED, EXCLUSIVE };
enum { SHARED_SYNC_NS = 200 };

static int mode_of(const struct pair *pair)
{
    return pair->claim.shared ? SHARED : EXCLUSIVE;
}

static bool is_unchecked(const struct pair *pair)
{
    return pair->lock.assertion & MPI_MODE_NOCHECK;
}

static void count_locker(struct pair *pair, int change)
{
    pair->target->locks[mode_of(pair)] += change;
    pair->target->unchecked_locks[mode_of(pair)] += is_unchecked(pair) ? change : 0;
}

/* A lock that is held or wanted when another is asked for did not end before that one began. */
static bool check_promise(const struct window_call *step, const struct pair *pair)
{
    const struct window_member *target = pair->target;
    const int *rivals = is_unchecked(pair) ? target->locks : target->unchecked_locks;
    if (rivals[EXCLUSIVE] == 0 && (pair->claim.shared || rivals[SHARED] == 0))
        return true;
    for (const GList *link = target->lockers.head; link; link = link->next) {
        const struct pair *rival = link->data;
        if (!(pair->claim.shared && rival->claim.shared) &&
            (is_unchecked(pair) || is_unchecked(rival))) {
            step_fault_with(step, RULE_RMA_LOCK_NOT_FREE, other, rival->lock,
                            .rank = DECIMAL(pair->origin->rank),
                            .other_rank = DECIMAL(rival->origin->rank),
                            .target = DECIMAL(target->rank));
            return false;
        }
    }
    return true;
}

static void lock_granted(struct world *world, struct claim *claim)
{
    const struct pair *pair = CONTAINER_OF(claim, struct pair, claim);
    signal_depend(world, claim->operation, &pair->target->unlocked[EXCLUSIVE], EDGE_LOCK);
    if (!claim->shared)
        signal_depend(world, claim->operation, &pair->target->unlocked[SHARED], EDGE_LOCK);
    operation_complete(world, claim->operation, world->now + pair->route.latency);
}

/* Any other member could set the flag that a loop round MPI_Win_sync or a lock waits for. */
static bool sync_awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    g_array_append_vals(ids, operation->communicator->processes, operation->communicator->size);
    return true;
}

static bool lock_awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct pair *pair = operation->detail;
    if (operation->done)
        return sync_awaited(world, operation, ids);
    resource_awaited(&pair->claim, ids);
    return false;
}

static const struct operation_class lock_class = {.kind = OPERATION_OTHER, .awaited = lock_awaited};

bool passive_commit_lock(const struct window_call *step)
{
    struct pair *pair = step_pair(step, step->self->rank, step->fields->target);
    if (!pair || pair->lock.process)
        return false;
    struct operation *operation = step_operation(step, &lock_class, pair);
    if (!operation)
        return false;
    operation->only_looks = true;
    operation_announce(step->world, operation);

    struct window_member *target = pair->target;
    if (target->in_exposure ||
        (target->exposure_end.tick &&
         !causality_knows(step->world, step->self->process, target->exposure_end)))
        step_fault_with(step, RULE_RMA_LOCKED_AND_EXPOSED, other, target->exposure.call,
                        .target = DECIMAL(target->rank));
    pair->lock = step_call(step);
    pair->claim = (struct claim){.operation = operation,
                                 .shared = !(step->fields->flags & STEP_EXCLUSIVE),
                                 .granted = lock_granted};
    /* Libraries take no lock for MPI_MODE_NOCHECK, so the two do not wait for each other. */
    struct resource *lock = check_promise(step, pair) ? &target->lock
                            : is_unchecked(pair)      ? &pair->own_lock
                                                      : &target->spare_lock;
    count_locker(pair, 1);
    pair->locker_link.data = pair;
    g_queue_push_tail_link(&target->lockers, &pair->locker_link);
    target->last_lock = pair->lock;
    vtime delay = spin_begin_round(step->world, &pair->lock_spin, operation);
    spin_note_call(&pair->lock_spin);
    resource_claim(step->world, lock, &pair->claim,
                   operation->started_at + delay + pair->route.latency);
    return true;
}

bool passive_commit_ask_early(const struct window_call *step)
{
    static const int both[] = {0, 1};
    struct thread *thread = step->thread;
    if (step->entry->slot != 0)
        return false;
    struct choice choice = {.kind = CHOICE_EARLY,
                            .thread = thread,
                            .name = naming_next(thread, step->site, NAMING_THE_CALL, false),
                            .count = thread->count,
                            .site = step->site,
                            .options = both,
                            .option_count = COUNT_OF(both)};
    thread->reply.count = world_choose(step->world, &choice) == 1;
    thread_answer(step->world, thread);
    return true;
}

bool passive_commit_unlock(const struct window_call *step)
{
    struct pair *pair = step_pair(step, step->self->rank, step->fields->target);
    if (!pair || !pair->lock.process || pair->claim.state != CLAIM_HELD)
        return false;
    struct window_member *target = pair->target;
    transfer_flush(step->world, pair);
    target->last_lock = pair->lock;
    target->last_unlock = causality_mark(step->world, step->self->process);
    count_locker(pair, -1);
    g_queue_unlink(&target->lockers, &pair->locker_link);
    pair->lock = (struct sync_call){0};
    resource_release(step->world, &pair->claim, step->thread);
    signal_raise(step->world, step->thread, &target->unlocked[mode_of(pair)], EDGE_LOCK);
    return true;
}

static const struct operation_class sync_class = {.kind = OPERATION_OTHER, .awaited = sync_awaited};

bool passive_commit_sync(const struct window_call *step)
{
    struct window_member *self = step->self;
    /* The explorer names later choices by the count, so that must not depend on timing. */
    step->thread->count -= STEPS_PER_CALL;
    step->thread->uncounted += STEPS_PER_CALL;
    struct operation *operation = step_operation(step, &sync_class, NULL);
    if (!operation)
        return false;
    spin_note_call(&step_pair(step, self->rank, self->rank)->lock_spin);
    self->owner_syncs = true;
    operation->only_looks = self->updates == self->updates_seen;
    /* Stores to shared memory go unseen, so there no call is known to be in vain. */
    operation->poll = !self->shared && operation->only_looks;
    operation->result.flags = operation->poll ? COMPLETION_NOTHING : 0;
    self->updates_seen = self->updates;
    operation_announce(step->world, operation);
    causality_read_flags(step->world, step->thread);
    if (!operation->only_looks)
        signal_depend(step->world, operation, &self->written, EDGE_DATA);
    if (self->shared) { /* any store between two of these calls may have been a flag */
        if (sharing_is_blurred(&self->window->sharing))
            causality_deliver(step->world, operation, self->window->synced);
        causality_publish(step->world, self->process, &self->window->synced);
    }
    operation_complete(step->world, operation,
                       operation->started_at + (self->shared ? SHARED_SYNC_NS : 0));
    return true;
}
