/* isolation.c: gives a run the files and the descriptors that its setup asks for. */
#include "core/runtime/launch/inherited.h"
#include "core/runtime/run.h"
#include "core/system/interruption.h"

/* A fork server keeps its filter and its descriptors. */
static bool launcher_suits(const struct simulation *simulation, enum file_use use)
{
    if (use == simulation->use || !simulation->launcher)
        return simulation->launcher != NULL;
    return use != FILES_REAL && simulation->use != FILES_REAL && !inherited_can_be_written();
}

static void prepare_launcher(struct simulation *simulation, enum file_use use)
{
    if (launcher_suits(simulation, use))
        return;
    g_clear_pointer(&simulation->launcher, launcher_free);
    g_clear_pointer(&simulation->inherited, g_array_unref);
    simulation->use = use;
    simulation->inherited = inherited_open(use);
    simulation->launcher = launcher_new(
        (struct command_base){simulation->program, lanes_path(simulation->lanes), simulation->ranks,
                              simulation->inherited, simulation->supervisor},
        &simulation->events);
}

bool isolation_begin(struct run *run, bool is_confined)
{
    if (is_confined)
        return true;
    enum file_use use = run->setup->files;
    prepare_launcher(run->simulation, use);
    inherited_rewind(run->simulation->inherited, use);
    return supervisor_begin_run(run->simulation->supervisor, use);
}

void isolation_end(struct run *run, bool is_confined, struct run_result *result)
{
    if (is_confined)
        return;
    struct world *world = run->world;
    struct file_outcome outcome =
        supervisor_end_run(run->simulation->supervisor, !interruption_signal());
    result->has_effects = outcome.changed || inherited_can_be_written();
    result->reaches_out = outcome.reaches_out;
    result->cache_missed = outcome.read_stale && run->setup->may_spoil;
    if (outcome.read_stale && !result->cache_missed)
        finding_gap(world->setup.findings, NULL,
                    "a rank that had %s open for reading did not see what was then written to it",
                    outcome.read_stale);
    /* Whatever else has ended the run may only follow from this. */
    if (outcome.failure) {
        world->end = WORLD_GOES_ON;
        g_clear_pointer(&world->reason, g_free);
        world_stop(world, WORLD_FAILED, "the program's runs cannot be given files of their own: %s",
                   outcome.failure);
        result->lacks_files = true;
    }
    g_free(outcome.failure);
    g_free(outcome.read_stale);
}

bool simulation_commit_files(struct simulation *simulation, GError **error)
{
    return supervisor_commit(simulation->supervisor, error);
}
