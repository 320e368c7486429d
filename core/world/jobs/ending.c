#include "core/world/jobs/ending.h"

#include "core/world/collective/unfinished.h"
#include "core/world/engine/turn.h"
#include "core/world/jobs/connectedness.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { NAME_LIMIT = 1024 };

/* Takes a process out of the run: none of its threads has another turn. */
static void ending_remove(struct world *world, struct process *process, enum process_state state)
{
    for (guint i = 0; i < process->threads->len; i++)
        thread_block(world, process_thread(process, (int)i));
    if (process->state == PROCESS_RUNNING)
        world->live_processes--;
    process->state = state;
}

/* `site`, or else the last call that the process made. */
static struct location locate(const struct process *process, const struct site *site, int last_call)
{
    return site || !process->last_site
               ? process_location(process, site)
               : labelled(process_location(process, process->last_site), last_call);
}
#define END_OF(rule, process, site) locate(process, site, LABEL(rule, last_call))

/* Only the first process to fail can have been misled by a collective alone. */
static void report_ending(const struct world *world, const struct process *process,
                          struct finding finding)
{
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(struct location));
    g_array_append_vals(locations, finding.locations, 1);
    if (!world->faulted && !process->finalized)
        unfinished_explain_failure(world, locations);
    finding.locations = (void *)locations->data;
    finding.location_count = (int)locations->len;
    world_report(world, &finding);
}
#define ending_fault(world, process, rule, site, ...)                                              \
    report_ending(                                                                                 \
        world, process,                                                                            \
        *FINDING(rule, (struct location[]){END_OF(rule, process, site)}, 1, __VA_ARGS__))

static void report_signal(struct world *world, const struct process *process,
                          const struct site *site, int signal)
{
    const char *name = sigabbrev_np(signal);
    const char *description = sigdescr_np(signal);
    ending_fault(world, process, RULE_RANK_CRASHED, site, .signal = name ? name : DECIMAL(signal),
                 .description = description ? description : "unknown");
}

static int count_running(const struct world *world, const GPtrArray *jobs)
{
    int count = 0;
    for (guint i = 0; i < jobs->len; i++) {
        const struct job *job = jobs->pdata[i];
        for (int id = job->first_process; id < job->first_process + job->size; id++)
            count += world_process(world, id)->state == PROCESS_RUNNING;
    }
    return count;
}

/* If independent processes are running, which a fault must not affect (MPI 5.0, 11.4.2), ends just
 * those that are connected to `culprit`. */
static bool take_down_connected(struct world *world, const struct process *culprit)
{
    if (world->jobs->len == 1)
        return false;
    g_autoptr(GPtrArray) jobs = connectedness_jobs(culprit->job, NULL);
    if (count_running(world, jobs) == world->live_processes)
        return false;
    for (guint i = 0; i < jobs->len; i++) {
        const struct job *job = jobs->pdata[i];
        for (int id = job->first_process; id < job->first_process + job->size; id++) {
            struct process *process = world_process(world, id);
            if (process == culprit || process->state != PROCESS_RUNNING)
                continue;
            ending_remove(world, process, PROCESS_STOPPED);
            world->setup.host->kill(world->setup.host, process);
        }
    }
    return true;
}

/* A process that has finalized takes nobody with it. */
static void take_down_run(struct world *world, const struct process *process)
{
    if (process->finalized)
        return;
    world->faulted = true;
    if (!world->setup.outlasts_faults && !take_down_connected(world, process))
        world_stop(world, WORLD_STOPPED, NULL);
}

bool ending_commit_stop(struct world *world, struct thread *thread, struct entry *entry)
{
    struct process *process = thread->process;
    const struct site *site = process_site(process, entry->site);
    switch (entry->stop.cause) {
    case STOP_ABORT:
        ending_fault(world, process, RULE_RANK_ABORTED, site, .code = DECIMAL(entry->stop.code));
        take_down_run(world, process);
        break;
    case STOP_SIGNAL:
        report_signal(world, process, site, entry->stop.code);
        take_down_run(world, process);
        break;
    case STOP_FATAL_ERROR:
        /* Ranks that are already on their way may meet the same error, and belong in its report. */
        world->draining |= !process->finalized && !world->setup.outlasts_faults &&
                           !take_down_connected(world, process);
        world->faulted |= !process->finalized;
        break;
    case STOP_UNSUPPORTED:
        world_stop(world, WORLD_FAILED, "rank %d: %.*s", process->rank,
                   (int)smaller((int64_t)entry->payload.bytes, NAME_LIMIT),
                   (const char *)payload_data(world->setup.heap, &entry->payload));
        break;
    default:
        return false;
    }
    ending_remove(world, process, PROCESS_STOPPED);
    return true;
}

bool ending_commit_exit(struct world *world, struct thread *thread, struct entry *entry)
{
    thread->process->exit_site = process_site(thread->process, entry->site);
    return true;
}

void world_process_exited(struct world *world, struct process *process, int status)
{
    bool explained = process->state != PROCESS_RUNNING;
    ending_remove(world, process, PROCESS_EXITED);
    if (explained)
        return;
    WORLD_NOTIFY(world, process_ended, process);

    bool left_early = process->initialized && !process->finalized;
    if (WIFSIGNALED(status)) {
        report_signal(world, process, NULL, WTERMSIG(status));
        take_down_run(world, process);
    } else if (WEXITSTATUS(status) != 0) {
        ending_fault(world, process, RULE_RANK_FAILED, process->exit_site,
                     .status = DECIMAL(WEXITSTATUS(status)));
        world->faulted |= !process->finalized;
    } else if (left_early) {
        struct location end = END_OF(RULE_EXIT_WITHOUT_FINALIZE, process, process->exit_site);
        const struct site *start = end.site == process->initialized ? NULL : process->initialized;
        world_fault_with(world, RULE_EXIT_WITHOUT_FINALIZE, end, started,
                         process_location(process, start));
        world->faulted = true;
    }
}

void world_process_damaged(struct world *world, struct process *process)
{
    ending_fault(world, process, RULE_CHANNEL_DAMAGED, NULL);
    ending_remove(world, process, PROCESS_STOPPED);
    world->faulted = true;
    world_stop(world, WORLD_STOPPED, NULL);
}
