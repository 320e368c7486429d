#include "core/world/rma/state.h"

struct window_judge {
    struct race_judge base;
    const struct world *world;
    const struct window_member *target;
    const struct window_access *later;
    struct fetched_value fetched; /* the latest of the later one's process */
};

/* An owner that was told of a write by other means is not polling for it: it lacks a flush. */
static bool is_polling(const struct window_judge *judge, const struct window_access *earlier)
{
    const struct window_access *later = judge->later;
    if (!(earlier->base.kind.local && later->sets_flag) &&
        !(later->base.kind.local && earlier->sets_flag))
        return false;
    return judge->target->owner_polls ||
           (judge->target->owner_syncs &&
            !causality_knows(judge->world, later->base.process, earlier->issued));
}

/* A load or store of the program's own, and no buffer of a call. */
static bool is_instruction(const struct data_access *access)
{
    return access->kind.local && access->site && !*access->site->call;
}

static bool may_poll(const struct window_access *load, const struct window_access *write)
{
    return is_instruction(&load->base) && !load->base.kind.writes && write->may_be_polled;
}

static enum race_verdict verdict(const struct race_judge *base, const struct data_access *access,
                                 struct range bytes)
{
    const struct window_judge *judge = CONTAINER_OF(base, struct window_judge, base);
    const struct window_access *earlier = CONTAINER_OF(access, struct window_access, base);
    const struct data_access *later = &judge->later->base;
    if (is_polling(judge, earlier))
        return RACE_EXCUSED;
    if (causality_knows(judge->world, later->process, access->completion->end))
        return RACE_ORDERED;
    if (earlier->update > 0 && earlier->update <= judge->fetched.update &&
        ranges_meet(bytes, judge->fetched.range))
        return RACE_ORDERED_NOW;
    /* The owner has seen the flag, and may clear it. */
    if (earlier->is_polled && is_instruction(later) && later->kind.writes)
        return RACE_EXCUSED;
    if (may_poll(earlier, judge->later) || may_poll(judge->later, earlier))
        return RACE_WARNING;
    if (!later->kind.atomic_group || later->kind.atomic_group != access->kind.atomic_group)
        return RACE_ERROR;
    /* Atomic calls of one type never race, so it is enough to know that the earlier was made. */
    return causality_knows(judge->world, later->process, earlier->began) ? RACE_ORDERED_NOW
                                                                         : RACE_WARNING;
}

static struct rma_race_rules rule_of(struct access_kind a, struct access_kind b)
{
    if (a.local)
        return RULE_RMA_LOCAL_CONFLICT;
    if (!a.atomic_group || !b.atomic_group)
        return RULE_RMA_CONFLICT;
    if (a.atomic_group == b.atomic_group)
        return RULE_RMA_ATOMIC_OPS_DIFFER;
    /* The low half is the datatype, and the high half its alignment. */
    return (uint32_t)a.atomic_group == (uint32_t)b.atomic_group ? RULE_RMA_ATOMIC_MISALIGNED
                                                                : RULE_RMA_ATOMIC_TYPES_DIFFER;
}

const char *race_access_name(const struct data_access *access)
{
    if (access->site && *access->site->call)
        return access->site->call;
    return access->kind.writes ? "a store" : "a load";
}

static void report(struct world *world, const struct window_member *target,
                   const struct data_access *later, struct race race, bool polls)
{
    const struct data_access *first = race.earlier->kind.local ? race.earlier : later;
    const struct data_access *second = race.earlier->kind.local ? later : race.earlier;
    struct rma_race_rules rule = polls ? RULE_RMA_FLAG_POLLED : rule_of(first->kind, second->kind);
    struct location locations[] = {
        location_on(access_location(first), target->window->communicator),
        labelled(access_location(second),
                 first->kind.local ? LABEL(rule, remote) : LABEL(rule, here))};
    /* An address would differ between machines, so bytes count from their region's start. */
    const struct interval *region = intervals_find(&target->memory, race.bytes);
    intptr_t base = region ? region->range.start : race.bytes.start;
    world_report(world,
                 FINDING(rule, locations, COUNT_OF(locations), .access = race_access_name(first),
                         .rank = DECIMAL(first->process->rank),
                         .other_access = race_access_name(second),
                         .other_rank = DECIMAL(second->process->rank),
                         .target = DECIMAL(target->process->rank),
                         .first_byte = DECIMAL(race.bytes.start - base),
                         .last_byte = DECIMAL(race.bytes.end - 1 - base)));
}

/* Returns whether the race may be a poll. */
static bool note_poll(const struct world *world, struct window_member *target,
                      struct window_access *later, struct race race)
{
    struct window_access *earlier = CONTAINER_OF(race.earlier, struct window_access, base);
    bool loads_later = may_poll(later, earlier);
    if (!loads_later && !may_poll(earlier, later))
        return false;
    struct flag_race poll = {earlier, later, race.bytes};
    if (loads_later)
        poll = (struct flag_race){later, earlier, race.bytes,
                                  .told = causality_knows(world, target->process, earlier->issued),
                                  .seen = target->updates > earlier->updates_before};
    flags_note_race(&target->readers, poll);
    return true;
}

void race_conclude(const struct window_call *step)
{
    const GPtrArray *readers = step->self->readers.in_order;
    for (guint i = 0; readers && i < readers->len; i++) {
        const struct flag_reader *reader = readers->pdata[i];
        if (flags_reader_races(reader))
            report(step->world, step->self, &reader->race.write->base,
                   (struct race){&reader->race.load->base, reader->race.bytes}, false);
    }
}

void race_check(const struct window_call *step, struct window_member *target,
                struct window_access *access, const struct range *runs, size_t run_count)
{
    if (step->self->fences > target->accesses_fences) {
        access_table_clear(&target->accesses);
        target->accesses_fences = step->self->fences;
    }
    access->may_be_polled = access->sets_flag && !(step->fields->flags & STEP_IN_FENCE);
    access->updates_before = target->updates;
    struct window_judge judge = {{verdict, step->self->rank},
                                 step->world,
                                 target,
                                 access,
                                 step_pair(step, step->self->rank, target->rank)->fetched};
    struct race race =
        access_table_add(&target->accesses, &access->base, runs, run_count, &judge.base);
    if (race.earlier) {
        report(step->world, target, &access->base, race,
               note_poll(step->world, target, access, race));
        access_release(race.earlier);
    }
}

void race_check_local(const struct window_call *step, struct window_member *target, bool writes,
                      const struct range *runs, size_t run_count)
{
    struct period *moment = NULL;
    struct window_access *access = g_new(struct window_access, 1);
    *access = (struct window_access){{.references = 1,
                                      .kind = {.writes = writes, .local = true},
                                      .process = step->self->process,
                                      .site = step->site,
                                      .completion = period_join(&moment)}};
    period_end(&moment, step->world, step->self->process);
    const struct flag_reader *reader =
        is_instruction(&access->base) && !writes
            ? flags_note_load(&target->readers, step->site,
                              ranges_joined(runs[0], runs[run_count - 1]))
            : NULL;
    race_check(step, target, access, runs, run_count);
    if (reader && reader->polls)
        causality_read_flags(step->world, step->thread);
    window_access_release(access);
}
