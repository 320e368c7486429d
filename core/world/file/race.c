#include "core/world/file/race.h"

#include <string.h>

struct file_judge {
    struct race_judge base;
    const struct world *world;
    const struct file_access *later;
    const struct clock *synced;
};

/* Sync, then something that orders the two ranks, then sync again (14.6.1, case 3). */
static bool is_flushed(const struct file_judge *judge, const struct data_access *write)
{
    struct process_tick flush = write->sync_period->end;
    return flush.tick != 0 && clock_get(judge->synced, flush.process) >= flush.tick;
}

static bool is_complete(const struct file_judge *judge, const struct data_access *earlier)
{
    return causality_knows(judge->world, judge->later->base.process, earlier->completion->end);
}

static enum race_verdict verdict(const struct race_judge *base, const struct data_access *access,
                                 struct range bytes)
{
    const struct file_judge *judge = CONTAINER_OF(base, struct file_judge, base);
    const struct file_access *earlier = CONTAINER_OF(access, struct file_access, base);
    const struct file_access *later = judge->later;
    if (!is_complete(judge, access))
        return later->digest != 0 && later->digest == earlier->digest ? RACE_WARNING : RACE_ERROR;
    bool needs_no_sync = earlier->opening == later->opening &&
                         (access->process == later->base.process || access->kind.atomic_group ||
                          later->base.kind.atomic_group);
    return needs_no_sync || !access->kind.writes || is_flushed(judge, access) ? RACE_ORDERED
                                                                              : RACE_WARNING;
}

static struct file_race_rules rule_of(const struct file_judge *judge, struct race race)
{
    if (verdict(&judge->base, race.earlier, race.bytes) == RACE_ERROR)
        return RULE_FILE_ACCESS_CONFLICT;
    return is_complete(judge, race.earlier) ? RULE_FILE_NOT_SYNCED : RULE_FILE_WRITE_DUPLICATED;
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

    const char *slash = strrchr(file->path, '/');
    world_fault_with(world, rule_of(&judge, race), process_location(later->process, later->site),
                     earlier, process_location(race.earlier->process, race.earlier->site),
                     .file = slash ? slash + 1 : file->path,
                     .first_byte = DECIMAL(race.bytes.start),
                     .last_byte = DECIMAL(race.bytes.end - 1), .earlier = race.earlier->site->call);
    access_release(race.earlier);
}
