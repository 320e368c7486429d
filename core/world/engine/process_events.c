#include "core/world/engine/process_events.h"

#include "core/world/engine/turn.h"

static void answer_choice(struct world *world, struct thread *thread, const struct entry *entry,
                          const char *name, struct choice choice)
{
    choice.thread = choice.thread ? choice.thread : thread;
    choice.name = (struct ordinal){g_intern_static_string(name), entry->process.nth, 1};
    choice.count = choice.thread->count;
    choice.site = process_site(thread->process, entry->site);
    int answer = world_choose(world, &choice);
    thread->reply.completions[0] = (struct completion){.bytes = MAX(answer, 0)};
    thread->reply.count = 1;
    thread_answer(world, thread);
}

bool process_events_commit(struct world *world, struct thread *thread, struct entry *entry)
{
    static const int gains_ms[] = {0, CLOCK_GAIN_LEAST_MS, CLOCK_GAIN_MOST_MS},
                     no_or_yes[] = {0, 1}, turns[] = {0, FURTHER_TURNS_FEW, FURTHER_TURNS_MANY};
    switch (entry->process.event) {
    case PROCESS_READS_CLOCK:
        answer_choice(
            world, thread, entry, "clock",
            (struct choice){CHOICE_CLOCK, .options = gains_ms, .option_count = COUNT_OF(gains_ms)});
        break;
    case PROCESS_CREATES_TASK:
        answer_choice(world, thread, entry, "task",
                      (struct choice){CHOICE_TASK, .options = no_or_yes,
                                      .option_count = COUNT_OF(no_or_yes)});
        break;
    case PROCESS_LACKS_TURNS:
        /* Which thread asks depends on the other choices, so the first stands for all. */
        answer_choice(world, thread, entry, "races",
                      (struct choice){CHOICE_FURTHER, process_thread(thread->process, 0),
                                      .options = turns, .option_count = COUNT_OF(turns)});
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
