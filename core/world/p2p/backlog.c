#include "core/world/p2p/backlog.h"

#include "core/world/engine/turn.h"

enum { BYTES_PER_BACKLOG = 16384, FREE_BACKLOG = 1024, BACKLOG_LIMIT = 1 << 21 };
enum { BACKLOG_DELAY_NS = 100 };

/* The others may be busy for ever with something that only a held sender can end. */
enum { MOST_STEPS_HELD = 1 << 20 };

void backlog_add(struct world *world, struct operation *send)
{
    struct process *process = send->thread->process;
    send->backlog = 1 + send->bytes / BYTES_PER_BACKLOG;
    process->backlog += send->backlog;
    if (process->backlog > BACKLOG_LIMIT)
        world_stop(world, WORLD_GAVE_UP,
                   "rank %d sends ever more messages that nobody receives; the limit is %d",
                   process->rank, BACKLOG_LIMIT);
}

vtime backlog_delay(const struct process *process)
{
    return larger(process->backlog - FREE_BACKLOG, 0) * BACKLOG_DELAY_NS;
}

static void catch_up(struct world *world, struct timer *timer)
{
    struct thread *thread = CONTAINER_OF(timer, struct thread, turn);
    thread->state = THREAD_BLOCKED;
    world->now = thread->clock;
    thread_resume(world, thread);
}

static void let_go(struct world *world, struct process *process, vtime delay)
{
    struct thread *thread = process_thread(process, 0);
    g_queue_unlink(&world->held_back, &process->held_back);
    process->held_back.data = NULL;
    if (world->held_back.length == 0)
        world->steps_held_back = 0;
    /* It may have been killed meanwhile. */
    if (thread->turn.position == 0)
        return;
    thread->clock += delay;
    timers_set(&world->timers, &thread->turn, thread->clock, (uint64_t)process->id);
}

void backlog_remove(struct world *world, const struct operation *send)
{
    struct process *process = send->thread->process;
    process->backlog -= send->backlog;
    if (process->held_back.data && process->backlog <= FREE_BACKLOG / 2)
        let_go(world, process, 0);
}

/* Whether only messages and collectives tell others how far it has got. */
static bool may_lag(const struct world *world, const struct process *process)
{
    return process->threads->len == 1 && !process->scheduling && !process->outsider &&
           process->exposures == 0 && !process->keeps_state && !process->shares_memory &&
           !world->setup.checkpoint && !world->setup.network->carry &&
           world->postponed.length == 0 && !world->draining &&
           !world->setup.settings.former.never_holds_senders;
}

bool backlog_holds(struct world *world, struct thread *thread)
{
    struct process *process = thread->process;
    if (process->backlog <= FREE_BACKLOG || !may_lag(world, process))
        return false;
    thread->clock = larger(thread->clock, world->now);
    thread->state = THREAD_DUE;
    thread->turn.fire = catch_up;
    timers_set(&world->timers, &thread->turn, VTIME_NEVER - 1, (uint64_t)process->id);
    process->held_back.data = process;
    g_queue_push_tail_link(&world->held_back, &process->held_back);
    return true;
}

void backlog_review(struct world *world)
{
    const struct timer *next = timers_first(&world->timers);
    bool is_harmless =
        timer_begins_turn(next) || (next->fire == catch_up && next->at < VTIME_NEVER - 1);
    if (is_harmless && ++world->steps_held_back < MOST_STEPS_HELD)
        return;
    for (struct process *process; (process = g_queue_peek_head(&world->held_back));)
        let_go(world, process, backlog_delay(process));
}
