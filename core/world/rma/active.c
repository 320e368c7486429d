/* active.c: fences, and post, start, complete and wait (12.5.1, 12.5.2).
 * MPI_Win_start waits for its posts, which is the most that the standard lets it do. */
#include "core/world/rma/state.h"

#include <mpi.h>

static void check_same_assertion(const struct window_call *step, struct sync_call other,
                                 uint32_t bit, const char *name)
{
    if ((step->fields->assertion ^ other.assertion) & bit)
        step_fault_with(step, RULE_RMA_ASSERT_MISMATCH, other, other, .mode = name,
                        .rank = DECIMAL(step->self->process->rank),
                        .other_rank = DECIMAL(other.process->rank));
}

bool active_commit_fence(const struct window_call *step)
{
    struct window_member *self = step->self;
    struct window *window = self->window;
    transfer_flush_all(step->world, self);
    self->fence[++self->fences % 2] = step_call(step);
    if (self->fences > window->fences) {
        window->fences = self->fences;
        window->last_fence = step_call(step);
    }
    check_same_assertion(step, window->last_fence, MPI_MODE_NOPRECEDE, "MPI_MODE_NOPRECEDE");
    check_same_assertion(step, window->last_fence, MPI_MODE_NOSUCCEED, "MPI_MODE_NOSUCCEED");
    return true;
}

void active_check_write(const struct window_call *step, const struct pair *pair)
{
    const struct window_member *target = pair->target;
    struct sync_call opening = {0};
    if (step->fields->flags & STEP_IN_FENCE)
        opening = target->fence[step->self->fences % 2];
    else if (pair->posted)
        opening = target->exposure.call;
    if (opening.assertion & MPI_MODE_NOPUT)
        step_fault_with(step, RULE_RMA_PUT_AFTER_NOPUT, asserted, opening,
                        .target = DECIMAL(target->rank));
}

static void epoch_advance(struct world *world, struct epoch *epoch, vtime at)
{
    epoch->ready_at = larger(epoch->ready_at, at);
    if (--epoch->missing == 0 && epoch->operation)
        operation_complete(world, g_steal_pointer(&epoch->operation), epoch->ready_at);
}

/* Begins an epoch with the ranks in the payload. One epoch_advance more than there are pairs
 * completes its operation. */
static bool epoch_begin(const struct window_call *step, struct epoch *epoch,
                        const struct operation_class *class)
{
    struct operation *operation = epoch->operation ? NULL : step_operation(step, class, step->self);
    if (!operation)
        return false;
    operation_announce(step->world, operation);
    g_clear_pointer(&epoch->pairs, g_ptr_array_unref);
    *epoch = (struct epoch){step_call(step), operation, g_ptr_array_new(), 1};

    const int32_t *ranks = payload_data(step->world->setup.heap, &step->entry->payload);
    int self = step->self->rank;
    for (size_t i = 0; i < step->entry->payload.bytes / sizeof *ranks; i++) {
        struct pair *pair = epoch == &step->self->access ? step_pair(step, self, ranks[i])
                                                         : step_pair(step, ranks[i], self);
        if (!pair)
            return false;
        g_ptr_array_add(epoch->pairs, pair);
        epoch->missing++;
    }
    return true;
}

static void meet_post(struct world *world, struct pair *pair)
{
    struct epoch *access = &pair->origin->access;
    pair->awaits_post = false;
    if (!access->operation)
        return;
    signal_depend(world, access->operation, &pair->target->posted, EDGE_REQUIRED);
    epoch_advance(world, access, pair->target->posted_at + pair->route.latency);
}

static bool post_awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const GPtrArray *pairs = ((const struct window_member *)operation->detail)->exposure.pairs;
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = g_ptr_array_index(pairs, i);
        if (pair->posted)
            g_array_append_val(ids, pair->origin->process->id);
    }
    return false;
}

/* The program has seen the end of its exposure epoch: only now are the updates complete. */
static void post_destroy(struct world *world, struct operation *operation)
{
    struct window_member *self = operation->detail;
    self->exposure.operation = NULL;
    self->in_exposure = false;
    self->exposure_end = causality_mark(world, self->process);
    for (GSList *link = self->awaiting_wait; link; link = link->next)
        period_end(&(struct period *){link->data}, world, self->process);
    g_slist_free(g_steal_pointer(&self->awaiting_wait));
}

static const struct operation_class post_class = {
    .kind = OPERATION_OTHER, .awaited = post_awaited, .destroy = post_destroy};

bool active_commit_post(const struct window_call *step)
{
    struct window_member *self = step->self;
    if (self->in_exposure || !epoch_begin(step, &self->exposure, &post_class))
        return false;
    if (self->lockers.length > 0 ||
        (self->last_unlock.tick && !causality_knows(step->world, self->process, self->last_unlock)))
        step_fault_with(step, RULE_RMA_LOCKED_AND_EXPOSED, other, self->last_lock,
                        .target = DECIMAL(self->rank));
    self->in_exposure = true;
    self->posted_at = step->thread->clock;
    self->post_moment = causality_mark(step->world, self->process);
    signal_raise(step->world, step->thread, &self->posted, EDGE_REQUIRED);
    for (guint i = 0; i < self->exposure.pairs->len; i++) {
        struct pair *pair = g_ptr_array_index(self->exposure.pairs, i);
        pair->posted = true;
        if (!pair->awaits_post)
            continue;
        check_same_assertion(step, pair->origin->access.call, MPI_MODE_NOCHECK, "MPI_MODE_NOCHECK");
        meet_post(step->world, pair);
    }
    epoch_advance(step->world, &self->exposure, step->thread->clock);
    return true;
}

static bool start_awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const GPtrArray *pairs = ((const struct window_member *)operation->detail)->access.pairs;
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = g_ptr_array_index(pairs, i);
        if (pair->awaits_post)
            g_array_append_val(ids, pair->target->process->id);
    }
    return false;
}

static const struct operation_class start_class = {.kind = OPERATION_OTHER,
                                                   .awaited = start_awaited};

bool active_commit_start(const struct window_call *step)
{
    struct window_member *self = step->self;
    if (!epoch_begin(step, &self->access, &start_class))
        return false;
    for (guint i = 0; i < self->access.pairs->len; i++) {
        struct pair *pair = g_ptr_array_index(self->access.pairs, i);
        const struct window_member *target = pair->target;
        if (step->fields->assertion & MPI_MODE_NOCHECK &&
            !(pair->posted && causality_knows(step->world, self->process, target->post_moment)))
            step_fault(step, RULE_RMA_START_BEFORE_POST, .target = DECIMAL(target->rank));
        pair->awaits_post = true;
        if (!pair->posted)
            continue;
        check_same_assertion(step, target->exposure.call, MPI_MODE_NOCHECK, "MPI_MODE_NOCHECK");
        meet_post(step->world, pair);
    }
    epoch_advance(step->world, &self->access, step->thread->clock);
    return true;
}

static void complete_pair(const struct window_call *step, struct pair *pair)
{
    struct window_member *target = pair->target;
    pair->posted = false;
    if (pair->unflushed)
        target->awaiting_wait =
            g_slist_prepend(target->awaiting_wait, g_steal_pointer(&pair->unflushed));
    signal_depend(step->world, target->exposure.operation, &step->self->completed, EDGE_REQUIRED);
    epoch_advance(step->world, &target->exposure, step->thread->clock + pair->route.latency);
}

bool active_commit_complete(const struct window_call *step)
{
    struct epoch *access = &step->self->access;
    if (!access->pairs || access->operation)
        return false;
    signal_raise(step->world, step->thread, &step->self->completed, EDGE_REQUIRED);
    for (guint i = 0; i < access->pairs->len; i++) {
        struct pair *pair = g_ptr_array_index(access->pairs, i);
        if (pair->posted && pair->target->exposure.operation)
            complete_pair(step, pair);
    }
    g_clear_pointer(&access->pairs, g_ptr_array_unref);
    return true;
}
