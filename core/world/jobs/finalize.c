#include "core/world/jobs/finalize.h"

#include "core/world/engine/operation.h"
#include "core/world/jobs/connectedness.h"

static bool is_ready(const struct job *job)
{
    return job->finalizing == job->size;
}

/* The jobs that leave MPI_Finalize together with `job`. */
static GPtrArray *companions(const struct world *world, struct job *job,
                             bool (*accepts)(const struct job *job))
{
    if (!world->setup.settings.finalize_ignores_other_jobs)
        return connectedness_jobs(job, accepts);
    if (accepts && !accepts(job))
        return NULL;
    GPtrArray *alone = g_ptr_array_new();
    g_ptr_array_add(alone, job);
    return alone;
}

static bool awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    g_autoptr(GPtrArray) jobs = companions(world, operation->thread->process->job, NULL);
    for (guint i = 0; i < jobs->len; i++) {
        const struct job *job = jobs->pdata[i];
        for (int id = job->first_process; id < job->first_process + job->size; id++)
            if (!world_process(world, id)->finalize && !world_process(world, id)->finalized)
                g_array_append_val(ids, id);
    }
    return false;
}

static const struct operation_class finalize_class = {OPERATION_FINALIZE, awaited};

bool finalize_commit_init(struct world *world, struct thread *thread, struct entry *entry)
{
    thread->process->initialized = process_site(thread->process, entry->site);
    return true;
}

static void release_job(struct world *world, const struct job *job, vtime at)
{
    for (int rank = 0; rank < job->size; rank++) {
        struct process *process = world_process(world, job->first_process + rank);
        struct operation *operation = g_steal_pointer(&process->finalize);
        if (!operation)
            continue;
        process->finalized = operation->site;
        operation_complete(world, operation, at);
    }
}

void finalize_if_ready(struct world *world, struct job *job)
{
    if (!is_ready(job) || world_process(world, job->first_process)->finalized)
        return;
    g_autoptr(GPtrArray) jobs = companions(world, job, is_ready);
    if (!jobs)
        return;
    vtime last = world->now;
    for (guint i = 0; i < jobs->len; i++)
        last = larger(last, ((struct job *)jobs->pdata[i])->last_finalize);
    if (jobs->len > 1)
        connectedness_explain(world, jobs);
    for (guint i = 0; i < jobs->len; i++)
        release_job(world, jobs->pdata[i], last);
}

bool finalize_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    struct process *process = thread->process;
    if (process->finalize || process->finalized)
        return false;
    process->finalize = operation_new(world, thread, entry, &finalize_class);
    if (!process->finalize)
        return false;
    operation_announce(world, process->finalize);
    process->job->finalizing++;
    process->job->last_finalize = larger(process->job->last_finalize, thread->clock);
    finalize_if_ready(world, process->job);
    return true;
}
