#include "core/sim/reuse/reuse.h"

#include "core/sim/inherited.h"
#include "core/sim/run.h"

/* Confined ranks are forked from a copy of the program of their own. */
struct reuse {
    struct troupe *troupe;
    struct residents *residents;
    struct program program;
    GArray *inherited;
    struct launcher *launcher; /* during a run, the simulation's ordinary one */
};

static struct reuse *reuse_new(struct simulation *simulation, struct troupe *troupe)
{
    struct reuse *reuse = g_new(struct reuse, 1);
    reuse->troupe = troupe;
    reuse->residents = residents_new();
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
    residents_free(reuse->residents);
    troupe_free(reuse->troupe);
    g_free(reuse);
}

void simulation_inherit(struct simulation *simulation, struct simulation *parents)
{
    if (parents->reuse)
        simulation->reuse = reuse_new(simulation, g_steal_pointer(&parents->reuse->troupe));
}

bool reuse_is_possible(const struct simulation *simulation)
{
    return simulation->program->forkable && supervisor_is_pristine(simulation->supervisor) &&
           !(simulation->reuse && troupe_is_disbanded(simulation->reuse->troupe));
}

bool reuse_saw_effects(const struct simulation *simulation)
{
    return simulation->reuse && troupe_saw_effects(simulation->reuse->troupe);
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
        simulation->reuse = reuse_new(simulation, troupe_new(simulation->ranks));
    swap_launchers(simulation);
    inherited_rewind(simulation->reuse->inherited, FILES_PRIVATE);
    run->troupe = simulation->reuse->troupe;
    run->residents = simulation->reuse->residents;
    return troupe_begin_run(run->troupe, run->world, run->setup->output);
}

bool reuse_end(struct run *run)
{
    swap_launchers(run->simulation);
    int launched = MIN(run->simulation->ranks, lanes_count(run->simulation->lanes));
    for (int process = 0; process < launched; process++)
        troupe_note_habits(run->troupe, process, lanes_habits(run->simulation->lanes, process));
    return troupe_end_run(run->troupe);
}
