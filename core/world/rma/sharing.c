#include "core/world/rma/state.h"

struct shared_access {
    struct data_access base;
    struct window_member *member;
    bool is_poll;
};

/* The first race of two sites. */
struct held_race {
    struct shared_access *later, *earlier; /* held */
    const struct window_member *owner;
    struct range bytes;
    bool is_ordered; /* and lacks only the synchronisation of memory */
    bool is_reported;
};

struct sharing_judge {
    struct race_judge base;
    const struct window_call *step;
    const struct shared_access *later;
};

static struct shared_access *shared_access_of(const struct data_access *access)
{
    return CONTAINER_OF(access, struct shared_access, base);
}

static void note_poll(struct window_member *reader)
{
    reader->sharer.polls = reader->window->sharing.has_polls = true;
}

static enum race_verdict verdict(const struct race_judge *base, const struct data_access *access,
                                 struct range bytes)
{
    const struct sharing_judge *judge = CONTAINER_OF(base, struct sharing_judge, base);
    const struct shared_access *earlier = shared_access_of(access), *later = judge->later;
    const struct window_call *step = judge->step;
    if (earlier->member == later->member)
        return RACE_ORDERED;
    if (causality_knows(step->world, later->base.process, access->completion->end)) {
        if (later->base.kind.writes)
            return RACE_ORDERED;
        struct process_tick released = access->sync_period->end;
        if (released.tick && clock_get(step->self->sharer.synced, released.strand) >= released.tick)
            return RACE_ORDERED;
        return later->is_poll ? RACE_ORDERED_NOW : RACE_WARNING;
    }
    if (earlier->is_poll) {
        note_poll(earlier->member);
    } else if (later->is_poll) {
        note_poll(later->member);
        causality_set_flag(step->world, later->base.process, earlier->member->sharer.stored);
        causality_read_flags(step->world, step->thread);
    } else {
        return RACE_ERROR;
    }
    return RACE_EXCUSED;
}

static void held_race_free(void *pointer)
{
    struct held_race *race = pointer;
    access_release(&race->later->base);
    access_release(&race->earlier->base);
    g_free(race);
}

static gboolean is_same_race(const void *one, const void *other)
{
    const struct held_race *a = one, *b = other;
    return a->later->base.site == b->later->base.site && a->is_ordered == b->is_ordered &&
           a->earlier->base.site == b->earlier->base.site;
}

static void hold(const struct window_call *step, const struct window_member *owner,
                 struct shared_access *later, struct race race)
{
    struct sharing *sharing = &owner->window->sharing;
    struct held_race held = {
        later, shared_access_of(race.earlier), owner, race.bytes,
        causality_knows(step->world, later->base.process, race.earlier->completion->end)};
    if (!sharing->races)
        sharing->races = g_ptr_array_new_with_free_func(held_race_free);
    if (g_ptr_array_find_with_equal_func(sharing->races, &held, is_same_race, NULL))
        return;
    access_retain(&later->base);
    access_retain(race.earlier);
    g_ptr_array_add(sharing->races, g_memdup2(&held, sizeof held));
}

static struct shared_access *access_new(const struct window_call *step, struct range bounds)
{
    struct window_member *self = step->self;
    bool writes = step->fields->flags & STEP_WRITES;
    struct period *moment = NULL;
    struct shared_access *access = g_new(struct shared_access, 1);
    *access =
        (struct shared_access){{.references = 1,
                                .kind = {.writes = writes},
                                .process = self->process,
                                .site = step->site,
                                .completion = period_join(&moment),
                                .sync_period = writes ? period_join(&self->sharer.unsynced) : NULL},
                               self};
    period_end(&moment, step->world, self->process);
    if (writes) {
        causality_publish(step->world, self->process, &self->sharer.stored);
    } else if (step->site && !*step->site->call) {
        bool is_small = bounds.end - bounds.start <= FLAG_BYTES;
        access->is_poll =
            !step->world->setup.may_poll || step->world->setup.may_poll(step->site, is_small);
    }
    return access;
}

bool sharing_touch(const struct window_call *step, const struct range *runs, size_t run_count)
{
    struct window *window = step->self->window;
    int target = step->fields->target;
    if (target < 0 || target >= window->communicator->size)
        return false;
    struct window_member *owner = &window->parts[target];
    struct sharing *sharing = &window->sharing;
    sharing->has_unseen_order |= step->fields->flags & STEP_UNSEEN_ORDER;
    struct shared_access *access = access_new(step, ranges_joined(runs[0], runs[run_count - 1]));
    struct sharing_judge judge = {{verdict, step->self->rank}, step, access};
    struct race race =
        access_table_add(&sharing->accesses, &access->base, runs, run_count, &judge.base);
    if (race.earlier) {
        const struct interval *region = intervals_find(&owner->memory, race.bytes);
        intptr_t start = region ? region->range.start : race.bytes.start;
        race.bytes = (struct range){race.bytes.start - start, race.bytes.end - start};
        hold(step, owner, access, race);
        access_release(race.earlier);
    }
    access_release(&access->base);
    if (!sharing_is_blurred(sharing) && owner->open) {
        owner->owner_polls |= step->fields->flags & STEP_POLLS;
        owner->owner_syncs |= step->self->owner_syncs;
        race_check_local(step, owner, step->fields->flags & STEP_WRITES, runs, run_count);
    }
    return true;
}

void sharing_release(const struct window_call *step)
{
    period_end(&step->self->sharer.unsynced, step->world, step->self->process);
    causality_share_completion(step->world, step->self->process);
}

static void report(const struct world *world, const struct held_race *race)
{
    const struct data_access *later = &race->later->base, *earlier = &race->earlier->base;
    struct shared_window_rules rule =
        race->is_ordered ? RULE_SHARED_WINDOW_NOT_SYNCED : RULE_SHARED_WINDOW_RACE;
    const struct window *window = race->owner->window;
    struct location locations[] = {
        location_on(location_of_earlier(later->process, later->site), window->communicator),
        labelled(location_of_earlier(earlier->process, earlier->site), LABEL(rule, other))};
    if (window->sharing.has_unseen_order || race->later->member->sharer.polls ||
        race->earlier->member->sharer.polls) {
        finding_gap(world->setup.findings, locations,
                    "only flags, atomics or locks in the shared window order this access with "
                    "another rank's, and those were not checked");
        return;
    }
    world_report(world,
                 FINDING(rule, locations, COUNT_OF(locations), .access = race_access_name(later),
                         .rank = DECIMAL(later->process->rank),
                         .other_access = race_access_name(earlier),
                         .other_rank = DECIMAL(earlier->process->rank),
                         .target = DECIMAL(race->owner->process->rank),
                         .first_byte = DECIMAL(race->bytes.start),
                         .last_byte = DECIMAL(race->bytes.end - 1)));
}

void sharing_conclude(const struct world *world, struct window *window)
{
    const GPtrArray *races = window->sharing.races;
    for (guint i = 0; races && i < races->len; i++) {
        struct held_race *race = races->pdata[i];
        if (!race->is_reported)
            report(world, race);
        race->is_reported = true;
    }
}

/* Each operation on a window synchronises its memory. */
static void finished(struct observer *observer, const struct thread *thread,
                     const struct operation *operation)
{
    struct window *window = operation->communicator ? operation->communicator->window : NULL;
    if (window && window->sharing.is_watched)
        causality_publish(observer->world, thread->process,
                          &window->parts[operation->member].sharer.synced);
}

static void run_ended(struct observer *observer)
{
    const GPtrArray *communicators = observer->world->communicator_list;
    for (guint i = 0; i < communicators->len; i++) {
        const struct communicator *communicator = communicators->pdata[i];
        if (communicator->window)
            sharing_conclude(observer->world, communicator->window);
    }
}

void sharing_open(const struct window_call *step)
{
    struct world *world = step->world;
    step->self->window->sharing.is_watched = true;
    if (world->sharing)
        return;
    world->sharing = g_new(struct observer, 1);
    *world->sharing = (struct observer){.finished = finished, .run_ended = run_ended};
    world_add_observer(world, world->sharing);
}

void sharing_clear(struct window *window)
{
    access_table_clear(&window->sharing.accesses);
    g_clear_pointer(&window->sharing.races, g_ptr_array_unref);
    for (int rank = 0; rank < window->communicator->size; rank++) {
        struct sharer *sharer = &window->parts[rank].sharer;
        g_clear_pointer(&sharer->unsynced, g_rc_box_release);
        clock_clear(&sharer->synced);
        clock_clear(&sharer->stored);
    }
}
