#include "core/runtime/reuse/process_pool.h"

#include "core/runtime/live_run.h"

#include <errno.h>
#include <sys/wait.h>

/* Starting a process for reuse costs about two forks. Each run of a rank earns one credit towards
 * that. */
enum { ADMISSION_CREDITS = 8 };

struct reused_process {
    int credits;
    bool is_barred;
    int pipes[2]; /* the ends that its output is read from; or -1 */
};

struct process_pool {
    struct reused_process ranks[REUSE_SLOT_LIMIT];
};

struct process_pool *process_pool_new(void)
{
    struct process_pool *process_pool = g_new(struct process_pool, 1);
    for (int i = 0; i < REUSE_SLOT_LIMIT; i++)
        process_pool->ranks[i] = (struct reused_process){.pipes = {-1, -1}};
    return process_pool;
}

static void close_pipes(struct reused_process *reused_process)
{
    for (int i = 0; i < 2; i++) {
        if (reused_process->pipes[i] >= 0)
            close(reused_process->pipes[i]);
        reused_process->pipes[i] = -1;
    }
}

void process_pool_free(struct process_pool *process_pool)
{
    for (int i = 0; i < REUSE_SLOT_LIMIT; i++)
        close_pipes(&process_pool->ranks[i]);
    g_free(process_pool);
}

/* NULL for a process that cannot have one. Each needs two pipes to itself. */
static struct reused_process *reused_process_of(const struct live_run *run,
                                                const struct process *process)
{
    const struct runtime *runtime = run->runtime;
    bool can_stay = run->process_pool && process->id < MIN(runtime->ranks, REUSE_SLOT_LIMIT) &&
                    runtime->output_descriptors > 2 * runtime->ranks;
    return can_stay ? &run->process_pool->ranks[process->id] : NULL;
}

bool process_pool_wake(struct live_run *run, const struct process *process)
{
    struct runtime *runtime = run->runtime;
    struct reused_process *reused_process = reused_process_of(run, process);
    if (!reused_process)
        return false;
    reused_process->credits++;
    if (!launcher_resume(runtime->launcher)) {
        close_pipes(reused_process);
        return false;
    }
    if (!output_borrow(run->output, process, lanes_printed_flag(runtime->lanes, process->id),
                       reused_process->pipes))
        world_stop(run->world, WORLD_FAILED, "cannot connect a rank: %s", g_strerror(errno));
    lanes_call_reused_process(runtime->lanes, process->id);
    return true;
}

bool process_pool_admit(struct live_run *run, const struct process *process)
{
    struct reused_process *reused_process = reused_process_of(run, process);
    if (!reused_process || reused_process->is_barred || reused_process->credits < ADMISSION_CREDITS)
        return false;
    reused_process->credits =
        MIN(reused_process->credits - ADMISSION_CREDITS, 4 * ADMISSION_CREDITS);
    output_disown(run->output, process, reused_process->pipes);
    lanes_call_reused_process(run->runtime->lanes, process->id);
    return true;
}

bool process_pool_evict(struct live_run *run, const struct process *process, int status)
{
    if (!WIFSIGNALED(status) || !lanes_is_reused_process(run->runtime->lanes, process->id))
        return false;
    reused_process_of(run, process)->is_barred = true;
    replay_cache_miss(run->replay_cache);
    return true;
}
