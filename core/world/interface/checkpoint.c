#include "core/world/interface/checkpoint.h"

#include "core/world/engine/threads.h"
#include "core/world/engine/turn.h"

bool checkpoint_pass(struct world *world, struct thread *thread, struct entry *entry)
{
    struct checkpoint *checkpoint = world->setup.checkpoint;
    struct process *process = thread->process;
    entry->flags &= ~ENTRY_OPENS_CALL;
    if (!checkpoint)
        return true;
    if (checkpoint->admits(checkpoint, thread, entry)) {
        checkpoint->passed(checkpoint, thread, entry);
        return true;
    }
    process->kept = g_memdup2(entry, sizeof *entry);
    process->detained = true;
    threads_suspend(world, process);
    return false;
}

bool checkpoint_commit_announcement(struct world *world, struct thread *thread, struct entry *entry)
{
    struct checkpoint *checkpoint = world->setup.checkpoint;
    if (!checkpoint || !thread->process->scheduling || entry->payload.bytes > 0)
        return false;
    if (checkpoint->admits(checkpoint, thread, entry)) {
        checkpoint->passed(checkpoint, thread, entry);
        thread_answer(world, thread);
    } else {
        *threads_kept_entry(thread) = g_memdup2(entry, sizeof *entry);
        thread_block(world, thread);
    }
    return true;
}

void checkpoint_open(struct world *world, struct thread *thread)
{
    struct process *process = thread->process;
    g_autofree struct entry *announced =
        process->scheduling ? g_steal_pointer(threads_kept_entry(thread)) : NULL;
    if (announced && process->state == PROCESS_RUNNING) {
        thread->clock = larger(thread->clock, world->now);
        world->setup.checkpoint->passed(world->setup.checkpoint, thread, announced);
        thread_resume(world, thread);
        return;
    }
    process->detained = false;
    if (!process->kept || process->state != PROCESS_RUNNING)
        return;
    thread->clock = larger(thread->clock, world->now);
    thread_await_turn(world, thread);
}

void checkpoint_commit_kept(struct world *world, struct process *process)
{
    g_autofree struct entry *entry = g_steal_pointer(&process->kept);
    process->detained = false;
    world->setup.checkpoint->passed(world->setup.checkpoint,
                                    process_thread(process, (int)entry->thread), entry);
    world_commit(world, process, entry);
}
