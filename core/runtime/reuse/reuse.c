#include "core/runtime/reuse/reuse.h"

#include "core/runtime/launch/inherited.h"
#include "core/runtime/run.h"

/* Confined ranks are forked from a copy of the program of their own. */
struct reuse {
    struct replay_cache *replay_cache;
    struct process_pool *process_pool;
    struct program program;
    GArray *inherited;
    struct launcher *launcher; /* during a run, the simulation's ordinary one */
};

static struct reuse *reuse_new(struct simulation *simulation, struct replay_cache *replay_cache)
{
    struct reuse *reuse = g_new(struct reuse, 1);
    reuse->replay_cache = replay_cache;
    reuse->process_pool = process_pool_new();
    reuse->program = *simulation->program;
    reuse->program.environment = g_environ_setenv(
        g_strdupv((char **)simulation->program->environment), CONFINING_VARIABLE, "1", true);
    reuse->inherited = inherited_open(FILES_PRIVATE);
    reuse->launcher =
        launcher_new((struct command_base){&reuse->program, lanes_path(simulation->lanes),
                                           simulation->ranks, reuse->inherited},
                     &simulation->events);
    return reuse;
}

void reuse_free(struct reuse *reuse)
{
    if (!reuse)
        return;
    launcher_free(reuse->launcher);
    g_strfreev((char **)reuse->program.environment);
    g_array_unref(reuse->inherited);
    process_pool_free(reuse->process_pool);
    replay_cache_free(reuse->replay_cache);
    g_free(reuse);
}

void simulation_inherit(struct simulation *simulation, struct simulation *parents)
{
    if (parents->reuse)
        simulation->reuse = reuse_new(simulation, g_steal_pointer(&parents->reuse->replay_cache));
}

bool reuse_is_possible(const struct simulation *simulation)
{
    return simulation->program->forkable && supervisor_is_pristine(simulation->supervisor) &&
           !(simulation->reuse && replay_cache_is_disabled(simulation->reuse->replay_cache));
}

bool reuse_saw_effects(const struct simulation *simulation)
{
    return simulation->reuse && replay_cache_saw_effects(simulation->reuse->replay_cache);
}

static void swap_launchers(struct simulation *simulation)
{
    struct launcher *other = simulation->reuse->launcher;
    simulation->reuse->launcher = simulation->launcher;
    simulation->launcher = other;
}

struct output_sink *reuse_begin(struct run *run)
{
    struct simulation *simulation = run->simulation;
    if (!simulation->reuse)
        simulation->reuse = reuse_new(simulation, replay_cache_new(simulation->ranks));
    swap_launchers(simulation);
    inherited_rewind(simulation->reuse->inherited, FILES_PRIVATE);
    run->replay_cache = simulation->reuse->replay_cache;
    run->process_pool = simulation->reuse->process_pool;
    return replay_cache_begin_run(run->replay_cache, run->world, run->setup->output);
}

bool reuse_end(struct run *run)
{
    swap_launchers(run->simulation);
    int launched = MIN(run->simulation->ranks, lanes_count(run->simulation->lanes));
    for (int process = 0; process < launched; process++)
        replay_cache_note_impurities(run->replay_cache, process,
                                     lanes_impurities(run->simulation->lanes, process));
    return replay_cache_end_run(run->replay_cache);
}
