#include "core/world/finalize.h"

#include "core/world/operation.h"

static bool awaited(const struct world *world, const struct operation *operation, GArray *ids)
{
    const struct job *job = operation->thread->process->job;
    for (int id = job->first_process; id < job->first_process + job->size; id++)
        if (!world_process(world, id)->finalize)
            g_array_append_val(ids, id);
    return false;
}

static const struct operation_class finalize_class = {OPERATION_FINALIZE, awaited};

bool finalize_commit_init(struct world *world, struct thread *thread, struct entry *entry)
{
    thread->process->initialized = process_site(thread->process, entry->site);
    return true;
}

static void finalize_job(struct world *world, const struct job *job)
{
    vtime last = 0;
    for (int rank = 0; rank < job->size; rank++)
        last = larger(last, world_process(world, job->first_process + rank)->finalize->started_at);

    for (int rank = 0; rank < job->size; rank++) {
        struct process *process = world_process(world, job->first_process + rank);
        struct operation *operation = g_steal_pointer(&process->finalize);
        process->finalized = operation->site;
        operation_complete(world, operation, last);
    }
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
    if (++process->job->finalizing == process->job->size)
        finalize_job(world, process->job);
    return true;
}
