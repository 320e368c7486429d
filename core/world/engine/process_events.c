#include "core/world/engine/process_events.h"

#include "core/world/engine/turn.h"

static void choose_gain(struct world *world, struct thread *thread, const struct entry *entry)
{
    static const int options[] = {0, CLOCK_GAIN_LEAST_MS, CLOCK_GAIN_MOST_MS};
    struct choice choice = {.kind = CHOICE_CLOCK,
                            .thread = thread,
                            .name = {g_intern_static_string("clock"), entry->process.nth, 1},
                            .count = thread->count,
                            .site = process_site(thread->process, entry->site),
                            .options = options,
                            .option_count = COUNT_OF(options)};
    int gain_ms = world_choose(world, &choice);
    thread->reply.completions[0] = (struct completion){.bytes = MAX(gain_ms, 0)};
    thread->reply.count = 1;
    thread_answer(world, thread);
}

bool process_events_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    switch (entry->process.event) {
    case PROCESS_READS_CLOCK:
        choose_gain(world, thread, entry);
        break;
    case PROCESS_STARTS_CHILD:
        break; /* the runtime keeps pace with it */
    case PROCESS_SHARES_MEMORY:
        thread->process->shares_memory = thread->process->keeps_state = true;
        break;
    default:
        return false;
    }
    return entry->slot == 0;
}
