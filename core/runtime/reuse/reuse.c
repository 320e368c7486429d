#include "core/runtime/reuse/reuse.h"

#include "core/runtime/launch/inherited.h"
#include "core/runtime/live_run.h"

/* Confined ranks are forked from a copy of the program of their own. */
struct reuse {
    struct replay_cache *replay_cache;
    struct process_pool *process_pool;
    struct program program;
    GArray *inherited;
    struct launcher *launcher; /* during a run, the runtime's ordinary one */
};

static struct reuse *reuse_new(struct runtime *runtime, struct replay_cache *replay_cache)
{
    struct reuse *reuse = g_new(struct reuse, 1);
    reuse->replay_cache = replay_cache;
    reuse->process_pool = process_pool_new();
    reuse->program = *runtime->program;
    reuse->program.environment = g_environ_setenv(g_strdupv((char **)runtime->program->environment),
                                                  CONFINING_VARIABLE, "1", true);
    reuse->inherited = inherited_open(FILES_PRIVATE);
    reuse->launcher =
        launcher_new((struct command_base){&reuse->program, lanes_path(runtime->lanes),
                                           runtime->ranks, reuse->inherited},
                     &runtime->events);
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

struct runtime *runtime_after_fork(struct runtime *parents)
{
    struct runtime *runtime = runtime_new(parents->program, parents->ranks, NULL);
    if (runtime && parents->reuse)
        runtime->reuse = reuse_new(runtime, g_steal_pointer(&parents->reuse->replay_cache));
    return runtime;
}

bool reuse_is_possible(const struct runtime *runtime)
{
    return runtime->program->forkable && supervisor_is_pristine(runtime->supervisor) &&
           !(runtime->reuse && replay_cache_is_disabled(runtime->reuse->replay_cache));
}

bool reuse_saw_effects(const struct runtime *runtime)
{
    return runtime->reuse && replay_cache_saw_effects(runtime->reuse->replay_cache);
}

static void swap_launchers(struct runtime *runtime)
{
    struct launcher *other = runtime->reuse->launcher;
    runtime->reuse->launcher = runtime->launcher;
    runtime->launcher = other;
}

struct output_sink *reuse_begin(struct live_run *run)
{
    struct runtime *runtime = run->runtime;
    if (!runtime->reuse)
        runtime->reuse = reuse_new(runtime, replay_cache_new(runtime->ranks));
    swap_launchers(runtime);
    inherited_rewind(runtime->reuse->inherited, FILES_PRIVATE);
    run->replay_cache = runtime->reuse->replay_cache;
    run->process_pool = runtime->reuse->process_pool;
    return replay_cache_begin_run(run->replay_cache, run->world, run->setup->output);
}

bool reuse_end(struct live_run *run)
{
    swap_launchers(run->runtime);
    int launched = MIN(run->runtime->ranks, lanes_count(run->runtime->lanes));
    for (int process = 0; process < launched; process++)
        replay_cache_note_impurities(run->replay_cache, process,
                                     lanes_impurities(run->runtime->lanes, process));
    return replay_cache_end_run(run->replay_cache);
}
