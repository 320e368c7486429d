#include "core/world/stalls/stuck_threads.h"

#include "core/world/engine/threads.h"

static void note_clear(void *note)
{
    g_free(((struct thread_note *)note)->text);
}

static void add(GArray *notes, const struct process *process, const struct site *site, bool is_wait,
                char *text)
{
    struct thread_note note = {process, site, text, is_wait};
    g_array_append_val(notes, note);
}

static char *describe_wait(const struct thread *thread, const struct stuck_thread *stuck)
{
    if (stuck->other == THREAD_NOBODY)
        return g_strdup_printf("thread %d waits for %s", thread->index, stuck->what);
    if (!stuck->is_held)
        return g_strdup_printf("thread %d waits for %s %d", thread->index, stuck->what,
                               stuck->other);
    if (stuck->other == thread->index)
        return g_strdup_printf("thread %d waits for %s that it holds itself", thread->index,
                               stuck->what);
    return g_strdup_printf("thread %d waits for %s that thread %d holds", thread->index,
                           stuck->what, stuck->other);
}

GArray *stuck_threads_list(const struct world *world)
{
    GArray *notes = g_array_new(false, false, sizeof(struct thread_note));
    g_array_set_clear_func(notes, note_clear);
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        for (guint i = 0; process->state == PROCESS_RUNNING && i < process->threads->len; i++) {
            const struct thread *thread = process_thread(process, (int)i);
            const struct stuck_thread *stuck = threads_why(thread);
            if (stuck)
                add(notes, process, stuck->site, true, describe_wait(thread, stuck));
            if (stuck && stuck->held_at)
                add(notes, process, stuck->held_at, false,
                    g_strdup_printf("thread %d took that here", stuck->other));
        }
    }
    return notes;
}
