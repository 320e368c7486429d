#include "core/world/collective/paths.h"

#include <string.h>

/* The first member that has entered, and the first with another site; that is NULL if none has. */
static struct parting parting_of(const struct instance *instance)
{
    struct parting parting = {.key = instance->key};
    for (int i = 0; i < instance->size && !parting.sites[1]; i++) {
        const struct site *site = instance->members[i].site;
        if (!site || site == parting.sites[0])
            continue;
        int side = parting.sites[0] != NULL;
        parting.members[side] = i;
        parting.sites[side] = site;
        parting.is_root[side] = member_is_root(&instance->members[i]);
    }
    return parting;
}

/* Spawn meets the children's MPI_Init, and accept meets connect. */
bool paths_differ(const struct instance *instance)
{
    return !(instance->earliest->share.flags & SHARE_ANY_CALL) && parting_of(instance).sites[1];
}

/* Members that take turns as the root swap their sites, and stay in step. */
static bool follows(const struct parting *parting, const struct instance *instance)
{
    for (int side = 0; side < 2; side++) {
        const struct member *member = &instance->members[parting->members[side]];
        if (member->site == parting->sites[!side] &&
            member_is_root(member) == parting->is_root[side])
            return true;
    }
    return false;
}

static void look_for_shift(struct paths *paths, const struct instance *instance)
{
    for (const struct parting *each = paths->recent; each < paths->recent + paths->count; each++) {
        if (paths->has_shift && each->key >= paths->shift.key)
            return;
        if (follows(each, instance)) {
            paths->shift = *each;
            paths->has_shift = true;
        }
    }
}

static bool was_apart_at(const struct paths *paths, const struct site *site)
{
    for (int i = 0; i < paths->count; i++)
        if (paths->recent[i].sites[0] == site || paths->recent[i].sites[1] == site)
            return true;
    return false;
}

static void remember(struct paths *paths, struct parting parting)
{
    for (struct parting *each = paths->recent; each < paths->recent + paths->count; each++) {
        if (each->sites[0] == parting.sites[0] && each->sites[1] == parting.sites[1] &&
            each->members[1] == parting.members[1]) {
            each->repeats = true;
            return;
        }
    }
    if (paths->count == PARTINGS_KEPT) {
        memmove(paths->recent, paths->recent + 1, --paths->count * sizeof *paths->recent);
        paths->has_forgotten = true;
    }
    paths->recent[paths->count++] = parting;
}

void paths_follow(struct paths *paths, const struct instance *instance)
{
    look_for_shift(paths, instance);
    if (paths_differ(instance))
        remember(paths, parting_of(instance));
    else if (instance->entered > 1 && !was_apart_at(paths, instance->earliest->site))
        paths->count = paths->has_forgotten = paths->has_shift = 0;
}

/* A root often has a path of its own, and so has a manager among its workers. */
static const struct parting *first_unusual(const struct paths *paths)
{
    for (const struct parting *each = paths->recent; each < paths->recent + paths->count; each++)
        if (!paths->has_forgotten && !each->repeats && each->is_root[0] == each->is_root[1])
            return each;
    return NULL;
}

bool paths_explain(const struct communicator *communicator, struct paths paths,
                   const struct instance *next, bool needs_shift, GArray *locations)
{
    if (next)
        look_for_shift(&paths, next);
    const struct parting *parting = paths.has_shift ? &paths.shift
                                    : needs_shift   ? NULL
                                                    : first_unusual(&paths);
    for (int side = 0; parting && side < 2; side++) {
        int id = communicator->processes[parting->members[side]];
        struct location location =
            labelled(process_location(world_process(communicator->world, id), parting->sites[side]),
                     paths.has_shift ? LABEL_OUT_OF_STEP : LABEL_OTHER_PATH);
        g_array_append_val(locations, location);
    }
    return parting != NULL;
}
