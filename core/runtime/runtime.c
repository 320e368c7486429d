#include "core/runtime/channel/remote.h"
#include "core/runtime/launch/inherited.h"
#include "core/runtime/launch/local_ranks.h"
#include "core/runtime/launch/resources.h"
#include "core/runtime/live_run.h"
#include "core/runtime/watchdog/stall_detector.h"
#include "core/system/files.h"
#include "core/system/interruption.h"

#include <errno.h>
#include <fcntl.h>

struct runtime *runtime_new(const struct program *program, int ranks, GError **error)
{
    g_autofree struct runtime *runtime = g_new0(struct runtime, 1);
    runtime->program = program;
    runtime->ranks = ranks;
    runtime->output_descriptors = resources_claim(ranks, program->forkable, error);
    if (runtime->output_descriptors == 0 || !(runtime->lanes = lanes_new(ranks, error)))
        return NULL;
    if (!events_open(&runtime->events)) {
        refuse(error, "cannot watch the ranks: %s", g_strerror(errno));
        lanes_free(runtime->lanes);
        return NULL;
    }
    runtime->supervisor = supervisor_new();
    runtime->snapshots = snapshots_new();
    spin_policy_init(&runtime->spin_policy, lanes_channel(runtime->lanes), ranks);
    return g_steal_pointer(&runtime);
}

void runtime_free(struct runtime *runtime)
{
    if (!runtime)
        return;
    snapshots_free(runtime->snapshots);
    reuse_free(runtime->reuse);
    g_clear_pointer(&runtime->launcher, launcher_free);
    g_clear_pointer(&runtime->inherited, g_array_unref);
    supervisor_free(runtime->supervisor);
    events_close(&runtime->events);
    lanes_free(runtime->lanes);
    g_free(runtime);
}

/* What the processes of one command share. */
struct launch_group {
    char *const *argv; /* as in struct process_launch */
    const char *directory;
    int appnum;
    const struct local_ranks *local_ranks; /* of their job */
};

static struct identity identity_of(struct live_run *run, const struct process *process,
                                   const struct launch_group *group)
{
    struct network *network = run->world->setup.network;
    struct identity identity = {.process = process->id,
                                .job = process->job->index,
                                .rank = process->rank,
                                .job_size = process->job->size,
                                .local_rank = group->local_ranks[process->rank].rank,
                                .local_size = group->local_ranks[process->rank].size,
                                .appnum = group->appnum,
                                .host = process->host};
    if (network->host_flops)
        identity.host_flops = network->host_flops(network, process->host);
    g_strlcpy(identity.host_name, network->host_name(network, process->host),
              sizeof identity.host_name);
    return identity;
}

static bool start_process(struct live_run *run, const struct process *process,
                          const struct launch_group *group, GError **error)
{
    const struct run_setup *setup = run->setup;
    int streams[2];
    const struct identity identity = identity_of(run, process, group);
    vtime start = process_thread(process, 0)->clock;
    struct process_launch launch = {.argv = group->argv,
                                    .directory = group->directory,
                                    .lane = lanes_add(run->runtime->lanes, &identity, start),
                                    .identity = &identity};
    if (launch.lane != 0 && replay_cache_stands_in(run->replay_cache, process->id)) {
        output_skip_process(run->output, process);
        launcher_skip(run->runtime->launcher);
        return true;
    }
    bool may_stay = !snapshots_concern(run, process);
    if (launch.lane != 0 && may_stay && process_pool_wake(run, process))
        return true;
    if (launch.lane == 0 ||
        !output_add(run->output, process, lanes_printed_flag(run->runtime->lanes, process->id),
                    streams)) {
        world_stop(run->world, WORLD_FAILED, "cannot connect a rank: %s", g_strerror(errno));
        return false;
    }
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    launch.stays = may_stay && process_pool_admit(run, process);
    bool has_input = process->id == 0 && setup->input >= 0 && !launch.stays;
    launch.streams[0] = has_input ? setup->input : nothing;
    launch.streams[1] = streams[0];
    launch.streams[2] = streams[1];
    int watcher = run->world->setup.settings.direct ? output_new_watcher(run->output, process) : -1;
    launch.streams[FORK_SPARE] = watcher >= 0 ? watcher : nothing;
    if (setup->wrapper && process->id == setup->wrapped_rank) {
        launch.wrapper = setup->wrapper;
        for (int stream = 0; stream < FORK_STREAMS; stream++)
            launch.streams[stream] = stream;
    }
    bool started = snapshots_launch(run, process, &launch, error);
    close(nothing);
    if (watcher >= 0)
        close(watcher);
    close(streams[0]);
    close(streams[1]);
    return started;
}

static bool launch_spawned(struct world_host *host, const struct process *first, int count,
                           int appnum, char *const *argv, const char *directory)
{
    struct live_run *run = CONTAINER_OF(host, struct live_run, host);
    g_autofree struct local_ranks *local_ranks = local_ranks_of(run->world, first->job);
    const struct launch_group group = {argv, directory, appnum, local_ranks};
    bool started = true;
    /* All are tried, since lanes and pipes go by the numbers of the processes. */
    for (int i = 0; i < count && run->world->end == WORLD_GOES_ON; i++)
        started &= start_process(run, world_process(run->world, first->id + i), &group, NULL);
    return started;
}

static void send_reply(struct world_host *host, const struct thread *thread,
                       const struct reply *reply)
{
    struct live_run *run = CONTAINER_OF(host, struct live_run, host);
    if (run->replay_cache && !replay_cache_hear(run->replay_cache, thread, reply))
        return;
    if (thread->process->running == 0)
        output_before_release(run->output, thread->process);
    if (run->pace.parents)
        pace_await(run, reply->time);
    if (!snapshots_reply(run, thread, reply))
        world_process_damaged(run->world, thread->process);
}

static void kill_process(struct world_host *host, const struct process *process)
{
    launcher_kill(CONTAINER_OF(host, struct live_run, host)->runtime->launcher, process->id);
}

static bool access_memory(struct world_host *host, const struct process *process, bool write,
                          const struct range *runs, size_t run_count, void *data)
{
    struct live_run *run = CONTAINER_OF(host, struct live_run, host);
    pid_t pid = lanes_claimant(run->runtime->lanes, process->id);
    struct remote remote = {pid, .may_run = process->outsider};
    /* A process that has been killed is reported as such, not as the transfer's fault. */
    if (remote_copy(remote, write, runs, run_count, data) || errno == ESRCH)
        return true;
    if (errno == EFAULT)
        return false;
    world_stop(run->world, WORLD_FAILED,
               "cannot reach the memory of rank %d: %s (see kernel.yama.ptrace_scope)",
               process->rank, g_strerror(errno));
    return true;
}

/* Ranks that yield while they wait for the rest would leave the fork server one turn in many. */
static void launch_first_job(struct live_run *run)
{
    enum { FEW_RANKS = 16 };
    struct runtime *runtime = run->runtime;
    if (runtime->ranks > FEW_RANKS)
        spin_policy_suspend(&runtime->spin_policy);
    const struct job *job = world_add_job(run->world, run->runtime->ranks);
    g_autofree struct local_ranks *local_ranks = local_ranks_of(run->world, job);
    struct launch_group group = {.local_ranks = local_ranks};
    const struct program *program = runtime->program;
    for (int rank = 0, first = 0; rank < job->size && run->world->end == WORLD_GOES_ON; rank++) {
        if (program->next && rank == first + program->ranks) {
            program = program->next;
            first = rank;
            group.argv = program->argv;
            group.appnum++;
        }
        g_autoptr(GError) error = NULL;
        if (!start_process(run, world_process(run->world, rank), &group, &error))
            world_stop(run->world, WORLD_FAILED, "%s", error ? error->message : "");
        else if (interruption_signal())
            run_stalled(&run->stepper);
    }
    while (launcher_backlog(runtime->launcher) > FEW_RANKS && !interruption_signal())
        events_await(&runtime->events);
}

struct run_result run_result_of(const struct world *world)
{
    struct run_result result = {world->end,
                                g_strdup(world->reason),
                                world->now,
                                .signal = world->end == WORLD_GAVE_UP ? interruption_signal() : 0,
                                .unordered = world->unordered,
                                .operations = world->serial};
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        result.has_racing_threads |= process->scheduling != NULL;
        result.used_mpi |= process->last_site != NULL;
        result.has_effects |= process->keeps_state;
        if (world->end == WORLD_FINISHED)
            result.virtual_time = larger(result.virtual_time, process_thread(process, 0)->clock);
    }
    return result;
}

/* It is right only if nobody meddles with matching. */
static bool suits_direct_path(const struct live_run *run)
{
    const unsigned meddling = 1U << CHOICE_MATCH | 1U << CHOICE_BUFFER | 1U << CHOICE_WITHHOLD;
    for (int i = 0; run->setup->world.choosers[i]; i++)
        if (run->setup->world.choosers[i]->stalled)
            return false;
    return !(run->world->chosen_kinds & meddling) && !run->world->setup.settings.steered &&
           !run->setup->wrapper && run->runtime->ranks <= DIRECT_RANK_LIMIT;
}

/* A fork server keeps its filter and its descriptors, so it may not suit another use. */
static bool begin_isolation(struct runtime *runtime, enum file_use use)
{
    if (!runtime->launcher ||
        (use != runtime->use &&
         (use == FILES_REAL || runtime->use == FILES_REAL || inherited_can_be_written()))) {
        if (runtime->launcher) {
            snapshots_free(runtime->snapshots);
            runtime->snapshots = snapshots_new();
        }
        g_clear_pointer(&runtime->launcher, launcher_free);
        g_clear_pointer(&runtime->inherited, g_array_unref);
        runtime->use = use;
        runtime->inherited = inherited_open(use);
        runtime->launcher = launcher_new(
            (struct command_base){runtime->program, lanes_path(runtime->lanes), runtime->ranks,
                                  runtime->inherited, runtime->supervisor},
            &runtime->events);
    }
    inherited_rewind(runtime->inherited, use);
    return supervisor_begin_run(runtime->supervisor, use);
}

/* Returns whether a rank has read a virtual clock. */
static bool note_clocks(struct live_run *run)
{
    const struct lanes *lanes = run->runtime->lanes;
    const struct world *world = run->world;
    uint32_t impurities = 0;
    bool shares_memory = false;
    for (int id = 0; id < lanes_count(lanes); id++) {
        impurities |= lanes_impurities(lanes, id);
        shares_memory |= world_process(world, id)->shares_memory;
    }
    if (world->setup.settings.system_clocks)
        finding_gap(world->setup.findings, NULL,
                    "clocks, process ids and random numbers were left to the system "
                    "(--system-clocks)");
    else if (impurities & IMPURITY_CALIBRATES)
        finding_gap(world->setup.findings, NULL,
                    "a rank timed ever longer computations, and was given their real time");
    else if (impurities & IMPURITY_READS_REAL_CLOCK && !world->setup.settings.former.real_clocks)
        finding_gap(world->setup.findings, NULL,
                    "a rank read the system's clocks, since it had started without MPI's library");
    if (shares_memory && world->unordered && !world->setup.settings.former.real_clocks)
        finding_gap(world->setup.findings, NULL,
                    "ranks that share memory ran side by side, in the system's order");
    return impurities & IMPURITY_READS_CLOCK;
}

static struct run_result conclude(struct live_run *run, struct file_outcome files)
{
    struct world *world = run->world;
    if (files.read_stale && !run->setup->may_be_void)
        finding_gap(world->setup.findings, NULL,
                    "a rank that had %s open for reading did not see what was then written to it",
                    files.read_stale);
    /* Whatever else has ended the run may only follow from this. */
    if (files.failure) {
        world->end = WORLD_GOES_ON;
        g_clear_pointer(&world->reason, g_free);
        world_stop(world, WORLD_FAILED, "the program's runs cannot be given files of their own: %s",
                   files.failure);
    }
    world->has_read_clock = note_clocks(run);
    world_conclude(world);
    struct run_result result = run_result_of(world);
    result.read_clock = world->has_read_clock;
    result.output_unordered = output_is_unordered(run->output);
    result.is_void = files.read_stale && run->setup->may_be_void;
    result.has_effects |=
        files.changed || inherited_can_be_written() || reuse_saw_effects(run->runtime);
    result.changes_files = files.changed;
    result.reaches_out = files.reaches_out;
    result.lacks_files = files.failure != NULL;
    g_free(files.failure);
    g_free(files.read_stale);
    return result;
}

/* The program is loaded meanwhile. */
static bool prepare_driver(struct live_run *run)
{
    if (!run->setup->wrapper)
        launcher_start_servers(run->runtime->launcher);
    g_autoptr(GError) error = NULL;
    if (!run->setup->driver->prepare(run->setup->driver, &error))
        world_stop(run->world, WORLD_FAILED, "%s", error->message);
    return !error;
}

struct run_result runtime_run(struct runtime *runtime, const struct run_setup *setup)
{
    bool reuses = setup->reuses && reuse_is_possible(runtime);
    struct live_run run = {.runtime = runtime,
                           .setup = setup,
                           .host = {.reply = send_reply,
                                    .kill = kill_process,
                                    .launch = launch_spawned,
                                    .access = access_memory,
                                    .is_awake = stall_detector_is_awake}};
    struct world_setup world_setup = setup->world;
    world_setup.heap = lanes_heap(runtime->lanes);
    world_setup.host = &run.host;
    run.world = world_new(&world_setup);
    run.stepper = (struct stepper){run.world, run_take_turn, run_stalled};
    struct output_sink *sink = reuses ? reuse_begin(&run) : setup->output;
    run.output = output_new(&runtime->events, sink, runtime->output_descriptors);
    struct settings *settings = &run.world->setup.settings;
    settings->clocks_steered = run.world->chosen_kinds >> CHOICE_CLOCK & 1;
    bool is_isolated = reuses || begin_isolation(runtime, setup->files);
    snapshots_begin_run(&run);
    settings->resumes = run.snapshot_set != NULL;
    settings->direct = !reuses && !settings->resumes && suits_direct_path(&run);
    settings->core_per_rank = settings->direct && runtime->ranks <= resources_processors();
    lanes_reset(runtime->lanes, settings);

    if (is_isolated && prepare_driver(&run)) {
        launch_first_job(&run);
        setup->driver->drive(setup->driver, &run.stepper);
    }
    output_flush(run.output, 0);
    launcher_end_run(runtime->launcher);

    bool is_void = !snapshots_end_run(&run);
    if (is_void && reuses)
        replay_cache_miss(run.replay_cache);
    is_void |= reuses && !reuse_end(&run);
    struct run_result result =
        conclude(&run, reuses ? (struct file_outcome){0}
                              : supervisor_end_run(runtime->supervisor, !interruption_signal()));
    result.is_void |= is_void;
    pace_clear(&run.pace);
    output_free(run.output);
    world_free(run.world);
    return result;
}

bool runtime_commit_files(struct runtime *runtime, GError **error)
{
    return supervisor_commit(runtime->supervisor, error);
}
