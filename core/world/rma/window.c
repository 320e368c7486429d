/* window.c: a window's life and memory, and what its other parts have in common. */
#include "core/world/rma/state.h"

static void pair_free(void *pointer)
{
    struct pair *pair = pointer;
    g_clear_pointer(&pair->unflushed, g_rc_box_release);
    g_clear_pointer(&pair->unfetched, g_rc_box_release);
    g_clear_pointer(&pair->latest, window_access_release);
    g_free(pair);
}

static struct window *window_new(struct world *world, struct communicator *communicator)
{
    struct window *window = g_malloc0(sizeof *window + communicator->size * sizeof *window->parts);
    window->communicator = communicator;
    window->pairs = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, pair_free);
    for (int rank = 0; rank < communicator->size; rank++) {
        window->parts[rank].window = window;
        window->parts[rank].process = world_process(world, communicator->processes[rank]);
        window->parts[rank].rank = rank;
    }
    causality_start(world);
    return window;
}

struct pair *step_pair(const struct window_call *step, int origin, int target)
{
    struct window *window = step->self->window;
    int size = window->communicator->size;
    if (origin < 0 || origin >= size || target < 0 || target >= size)
        return NULL;
    uint64_t key = (uint64_t)origin * size + target;
    struct pair *pair = g_hash_table_lookup(window->pairs, &key);
    if (!pair) {
        pair = g_new(struct pair, 1);
        *pair = (struct pair){
            .key = key, .origin = &window->parts[origin], .target = &window->parts[target]};
        pair->route = world_route(step->world, pair->origin->process, pair->target->process);
        g_hash_table_insert(window->pairs, &pair->key, pair);
    }
    return pair;
}

struct operation *step_operation(const struct window_call *step,
                                 const struct operation_class *class, void *detail)
{
    struct operation *operation = operation_new(step->world, step->thread, step->entry, class);
    if (operation) {
        operation_set_member(operation, step->self->window->communicator, step->self->rank);
        operation->peer = step->fields->target;
        operation->detail = detail;
    }
    return operation;
}

struct range *step_runs(const struct window_call *step)
{
    const struct window_step *fields = step->fields;
    const struct payload *payload = &step->entry->payload;
    uint64_t table_bytes = window_step_table_bytes(fields);
    if (table_bytes > payload->bytes || fields->run_count == 0)
        return NULL;
    g_autofree struct range *runs =
        table_bytes > 0 ? g_memdup2(payload_data(step->world->setup.heap, payload), table_bytes)
                        : g_memdup2(&fields->range, sizeof fields->range);
    for (uint32_t i = 0; i < fields->run_count; i++)
        if (runs[i].start >= runs[i].end)
            return NULL;
    return g_steal_pointer(&runs);
}

static bool attach(const struct window_call *step)
{
    struct range range = step->fields->range;
    const struct heap *heap = step->world->setup.heap;
    if (range.start == range.end)
        return true;
    if (range.start < 0 || range.start > range.end ||
        (step->self->shared &&
         ((uint64_t)range.start < heap->start || (uint64_t)range.end > heap->end)))
        return false;
    struct interval *region = g_new0(struct interval, 1);
    region->range = range;
    intervals_add(&step->self->memory, region);
    return true;
}

static void remove_region(struct window_member *part, struct interval *region)
{
    intervals_remove(&part->memory, region);
    g_free(region);
}

static bool detach(const struct window_call *step)
{
    struct interval *region = intervals_find(&step->self->memory, step->fields->range);
    if (!region)
        return true;
    /* To the other ranks, taking the memory away is like writing all of it. */
    race_check_local(step, step->self, true, &region->range, 1);
    remove_region(step->self, region);
    return true;
}

void part_expose(struct window_member *part)
{
    part->process->exposures += part->open && !part->exposed;
    part->exposed = part->open;
}

/* Members of a shared window may wait for each other's stores outside MPI, so they are left to run
 * side by side unless they use transfers. */
static bool open_part(const struct window_call *step)
{
    struct window_member *self = step->self;
    const struct window_step *fields = step->fields;
    self->open = true;
    self->shared = fields->flags & STEP_SHARED_MEMORY;
    if (!self->shared && (fields->flags & STEP_DYNAMIC || fields->range.start < fields->range.end))
        part_expose(self);
    self->process->keeps_state |= self->exposed || self->shared;
    self->process->shares_memory |= self->shared;
    step->world->has_windows = true;
    if (self->shared && fields->flags & STEP_WATCHED)
        sharing_open(step);
    return attach(step);
}

static void part_clear(struct window_member *part)
{
    while (part->memory.root)
        remove_region(part, part->memory.root);
    access_table_clear(&part->accesses);
    flags_clear(&part->readers);
    clock_clear(&part->flags_set);
    signal_clear(&part->unlocked[0]);
    signal_clear(&part->unlocked[1]);
    signal_clear(&part->posted);
    signal_clear(&part->completed);
    g_slist_free_full(g_steal_pointer(&part->awaiting_wait), g_rc_box_release);
}

static bool close_part(const struct window_call *step)
{
    struct window_member *self = step->self;
    const struct window_step *fields = step->fields;
    const struct process *process = self->process;
    if (fields->lock_site && !self->window->fence_epoch_used)
        world_fault_with(step->world, RULE_RMA_LOCK_BETWEEN_FENCES,
                         process_location(process, process_site(process, fields->lock_site)), fence,
                         process_location(process, process_site(process, fields->fence_site)));
    race_conclude(step);
    sharing_conclude(step->world, self->window);
    self->process->exposures -= self->exposed;
    self->open = self->exposed = false;
    part_clear(self);
    return true;
}

static bool touch(const struct window_call *step)
{
    struct window_member *self = step->self;
    const struct window_step *fields = step->fields;
    g_autofree struct range *runs = step_runs(step);
    if (!runs)
        return false;
    if (self->shared)
        return sharing_touch(step, runs, fields->run_count);
    self->owner_polls |= fields->flags & STEP_POLLS;
    race_check_local(step, self, fields->flags & STEP_WRITES, runs, fields->run_count);
    return true;
}

static step_handler *const handlers[STEP_KINDS] = {
    [STEP_OPEN] = open_part,
    [STEP_CLOSE] = close_part,
    [STEP_ATTACH] = attach,
    [STEP_DETACH] = detach,
    [STEP_TOUCH] = touch,
    [STEP_TRANSFER] = transfer_commit,
    [STEP_FLUSH] = transfer_commit_flush,
    [STEP_FENCE] = active_commit_fence,
    [STEP_LOCK] = passive_commit_lock,
    [STEP_UNLOCK] = passive_commit_unlock,
    [STEP_SYNC] = passive_commit_sync,
    [STEP_ASK_EARLY] = passive_commit_ask_early,
    [STEP_POST] = active_commit_post,
    [STEP_START] = active_commit_start,
    [STEP_COMPLETE] = active_commit_complete,
    [STEP_FETCHED] = transfer_commit_fetched,
};

bool window_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    const struct window_step *fields = &entry->window;
    struct communicator *communicator =
        communicator_find(world, fields->context, fields->member, thread->process);
    if (!communicator || fields->kind >= STEP_KINDS)
        return false;
    if (!communicator->window)
        communicator->window = window_new(world, communicator);
    struct window_call step = {world,
                               thread,
                               entry,
                               fields,
                               &communicator->window->parts[fields->member],
                               process_site(thread->process, entry->site)};
    if (fields->kind != STEP_TOUCH && fields->kind != STEP_TRANSFER)
        sharing_release(&step);
    return step.self->open != (fields->kind == STEP_OPEN) && handlers[fields->kind](&step);
}

void window_destroy(struct communicator *communicator)
{
    struct window *window = g_steal_pointer(&communicator->window);
    if (!window)
        return;
    for (struct window_member *part = window->parts; part < window->parts + communicator->size;
         part++) {
        part_clear(part);
        g_clear_pointer(&part->exposure.pairs, g_ptr_array_unref);
        g_clear_pointer(&part->access.pairs, g_ptr_array_unref);
    }
    sharing_clear(window);
    clock_clear(&window->synced);
    g_hash_table_unref(window->pairs);
    g_free(window);
}
