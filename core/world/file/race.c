#include "core/world/file/race.h"

#include <string.h>

struct file_judge {
    struct race_judge base;
    const struct world *world;
    const struct file_access *later;
    const struct clock *synced;
};

static bool has_passed(const struct clock *clock, struct process_tick moment)
{
    return moment.tick != 0 && clock_get(clock, moment.strand) >= moment.tick;
}

/* Sync, then something that orders the two ranks, then sync again (14.6.1, case 3). */
static bool is_flushed(const struct clock *synced, const struct period *sync_period)
{
    return has_passed(synced, sync_period->end);
}

static bool is_complete(const struct file_judge *judge, const struct data_access *earlier)
{
    return causality_knows(judge->world, judge->later->base.process, earlier->completion->end);
}

static enum race_verdict if_unordered(const struct file_resize *resize, struct range bytes)
{
    return resize->truncates && bytes.end > resize->sizes.after ? RACE_ERROR : RACE_WARNING;
}

static bool needs_sync(const struct file_access *resize, const struct file_access *access,
                       const struct resize_member *member)
{
    bool is_atomic = resize->base.kind.atomic_group || access->base.kind.atomic_group;
    return !resize->is_past_both_sizes && (resize->opening != access->opening ||
                                           (member->process != access->base.process && !is_atomic));
}

static enum race_verdict judge_after_resize(const struct file_judge *judge,
                                            const struct file_access *earlier, struct range bytes)
{
    const struct file_access *later = judge->later;
    struct file_resize *resize = earlier->resize;
    void *viewer = GSIZE_TO_POINTER(2 * judge->base.viewer + earlier->is_past_both_sizes);
    if (earlier->is_past_both_sizes && !later->base.kind.writes)
        return RACE_ORDERED_NOW;
    if (g_hash_table_contains(resize->ordered_for, viewer))
        return RACE_ORDERED;
    enum race_verdict worst = RACE_ORDERED;
    for (int i = 0; i < resize->size; i++) {
        const struct resize_member *member = &resize->members[i];
        if (!causality_knows(judge->world, later->base.process, member->left))
            return if_unordered(resize, bytes);
        bool relies_on_view =
            member->sets_view &&
            !causality_knows(judge->world, later->base.process, member->left_view);
        if (relies_on_view ||
            (needs_sync(earlier, later, member) && !is_flushed(judge->synced, member->sync_period)))
            worst = RACE_WARNING;
    }
    if (worst == RACE_ORDERED)
        g_hash_table_add(resize->ordered_for, viewer);
    return worst;
}

static enum race_verdict judge_before_resize(const struct file_access *earlier,
                                             const struct file_access *later, struct range bytes)
{
    const struct data_access *access = &earlier->base;
    if (earlier->resize || later->is_past_both_sizes)
        return RACE_ORDERED_NOW;
    enum race_verdict worst = RACE_ORDERED_NOW;
    for (int i = 0; i < later->resize->size; i++) {
        const struct resize_member *member = &later->resize->members[i];
        if (!has_passed(member->entered, access->completion->end))
            return if_unordered(later->resize, bytes);
        if (access->kind.writes && needs_sync(later, earlier, member) &&
            !is_flushed(member->synced, access->sync_period))
            worst = RACE_WARNING;
    }
    return worst;
}

static enum race_verdict verdict(const struct race_judge *base, const struct data_access *access,
                                 struct range bytes)
{
    const struct file_judge *judge = CONTAINER_OF(base, struct file_judge, base);
    const struct file_access *earlier = CONTAINER_OF(access, struct file_access, base);
    const struct file_access *later = judge->later;
    if (later->resize)
        return judge_before_resize(earlier, later, bytes);
    if (earlier->resize)
        return judge_after_resize(judge, earlier, bytes);
    if (!is_complete(judge, access))
        return later->digest != 0 && later->digest == earlier->digest ? RACE_WARNING : RACE_ERROR;
    bool needs_no_sync = earlier->opening == later->opening &&
                         (access->process == later->base.process || access->kind.atomic_group ||
                          later->base.kind.atomic_group);
    return needs_no_sync || !access->kind.writes || is_flushed(judge->synced, access->sync_period)
               ? RACE_ORDERED
               : RACE_WARNING;
}

static struct file_race_rules rule_of(const struct file_judge *judge, struct race race)
{
    bool is_error = verdict(&judge->base, race.earlier, race.bytes) == RACE_ERROR;
    if (judge->later->resize || CONTAINER_OF(race.earlier, struct file_access, base)->resize)
        return is_error ? RULE_FILE_TRUNCATION_RACES : RULE_FILE_RESIZE_NOT_SYNCED;
    if (is_error)
        return RULE_FILE_ACCESS_CONFLICT;
    return is_complete(judge, race.earlier) ? RULE_FILE_NOT_SYNCED : RULE_FILE_WRITE_DUPLICATED;
}

const char *file_short_name(const struct file_state *file)
{
    const char *slash = strrchr(file->path, '/');
    return slash ? slash + 1 : file->path;
}

void file_race_check(struct world *world, struct file_state *file, struct file_access *access,
                     const struct clock *synced, const struct range *runs, size_t run_count)
{
    struct data_access *later = &access->base;
    uintptr_t handle = access->opening * WORLD_PROCESS_LIMIT + later->process->id;
    struct file_judge judge = {
        {verdict, 2 * handle + (later->kind.atomic_group != 0)}, world, access, synced};
    struct race race = access_table_add(&file->accesses, later, runs, run_count, &judge.base);
    if (!race.earlier)
        return;

    world_fault_with(world, rule_of(&judge, race), access_location(later), earlier,
                     access_location(race.earlier), .file = file_short_name(file),
                     .first_byte = DECIMAL(race.bytes.start),
                     .last_byte = DECIMAL(race.bytes.end - 1), .earlier = race.earlier->site->call);
    access_release(race.earlier);
}

static void check_resized(struct world *world, struct file_state *file,
                          const struct file_access *model, struct range bytes,
                          bool is_past_both_sizes)
{
    if (bytes.start == bytes.end)
        return;
    struct file_access *access = g_memdup2(model, sizeof *model);
    access->is_past_both_sizes = is_past_both_sizes;
    file_race_check(world, file, access, NULL, &bytes, 1);
    access_release(&access->base);
}

void file_race_check_resize(struct world *world, struct file_state *file,
                            const struct file_access *model)
{
    struct file_resize *resize = model->resize;
    resize->ordered_for = g_hash_table_new(NULL, NULL);
    file->resizes = g_slist_prepend(file->resizes, resize);
    int64_t low = smaller(resize->sizes.before, resize->sizes.after);
    int64_t high = larger(resize->sizes.before, resize->sizes.after);
    check_resized(world, file, model, (struct range){low, high}, false);
    if (resize->truncates)
        check_resized(world, file, model, (struct range){high, INTPTR_MAX}, true);
    for (int i = 0; i < resize->size; i++) {
        clock_clear(&resize->members[i].entered);
        clock_clear(&resize->members[i].synced);
    }
}

static void free_resize(void *pointer)
{
    struct file_resize *resize = pointer;
    for (int i = 0; i < resize->size; i++)
        g_rc_box_release(resize->members[i].sync_period);
    g_hash_table_unref(resize->ordered_for);
    g_free(resize);
}

void file_forget_accesses(struct file_state *file)
{
    access_table_clear(&file->accesses);
    g_slist_free_full(g_steal_pointer(&file->resizes), free_resize);
}
