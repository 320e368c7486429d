#include "core/world/engine/turn.h"

#include "core/common/hash.h"
#include "core/world/engine/threads.h"
#include "core/world/interface/checkpoint.h"
#include "core/world/p2p/backlog.h"

/* At one time, other timers come first, then all releases, then the turns by rank. */
#define ORDER_RELEASE (UINT64_C(2) << 60)
#define ORDER_TURN (UINT64_C(3) << 60)

/* Under a seed: several times a message's latency, so that a late start shows. */
enum { START_SPREAD_NS = 10000 };

static void begin_turn(struct world *world, struct timer *timer)
{
    struct process *process = CONTAINER_OF(timer, struct thread, turn)->process;
    if (process->detained)
        return;
    /* The threads share one log, so all that are released take part. */
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i)->state == THREAD_RELEASED)
            thread_run(world, process_thread(process, (int)i));
    world->turn = process;
    if (process->kept)
        checkpoint_commit_kept(world, process);
}

/* A seed shuffles the ranks, so that none is always the first to start, or to print. */
static uint64_t place_of(const struct world *world, const struct process *process)
{
    uint64_t seed = world->setup.settings.seed;
    return seed ? hash_mix(seed, (uint64_t)process->id) % WORLD_PROCESS_LIMIT : 0;
}

static uint64_t order_of(const struct world *world, const struct process *process)
{
    return (place_of(world, process) * WORLD_PROCESS_LIMIT + (uint64_t)process->id) *
           WORLD_THREAD_LIMIT;
}

bool timer_begins_turn(const struct timer *timer)
{
    return timer->fire == begin_turn;
}

static void set_turn_timer(struct world *world, struct thread *thread, uint64_t phase)
{
    uint64_t order = phase + order_of(world, thread->process) + thread->index;
    timers_set(&world->timers, &thread->turn, thread->clock, order);
}

void thread_await_turn(struct world *world, struct thread *thread)
{
    thread->state = THREAD_RELEASED;
    thread->turn.fire = begin_turn;
    set_turn_timer(world, thread, ORDER_TURN);
}

void thread_release(struct world *world, struct thread *thread)
{
    if (thread->reply.cause == REPLY_ANSWERS)
        thread->reply.cause = REPLY_BEGINS_TURN;
    thread_answer(world, thread);
    thread_await_turn(world, thread);
}

static void release(struct world *world, struct timer *timer)
{
    thread_release(world, CONTAINER_OF(timer, struct thread, turn));
}

void thread_set_release_timer(struct world *world, const struct process *process,
                              struct timer *timer)
{
    /* What others may have stored must not depend on how fast they ran. */
    uint64_t phase = process->shares_memory ? ORDER_TURN : ORDER_RELEASE;
    timers_set(&world->timers, timer, world->now, phase + order_of(world, process));
}

struct thread *thread_new(struct world *world, struct process *process)
{
    struct thread *thread = g_new0(struct thread, 1);
    thread->process = process;
    thread->index = (int)process->threads->len;
    thread->clock = world->now;
    if (thread->index == 0)
        thread->clock += (vtime)(place_of(world, process) * START_SPREAD_NS / WORLD_PROCESS_LIMIT);
    g_ptr_array_add(process->threads, thread);
    thread_await_turn(world, thread);
    return thread;
}

void thread_destroy(struct thread *thread)
{
    g_free(thread->wait.operations);
    g_free(thread->counters);
    g_free(thread);
}

static void leave_state(struct world *world, struct thread *thread)
{
    thread->process->running -= thread->state == THREAD_RUNNING;
    timers_unset(&world->timers, &thread->turn);
}

void thread_run(struct world *world, struct thread *thread)
{
    leave_state(world, thread);
    thread->state = THREAD_RUNNING;
    thread->process->running++;
    thread->clock = larger(thread->clock, world->now);
}

void thread_block(struct world *world, struct thread *thread)
{
    leave_state(world, thread);
    thread->state = THREAD_BLOCKED;
    if (thread->process->scheduling)
        threads_note_block(world, thread->process);
}

void threads_suspend(struct world *world, struct process *process)
{
    for (guint i = 0; i < process->threads->len; i++) {
        struct thread *thread = process_thread(process, (int)i);
        if (thread->state == THREAD_RUNNING) {
            leave_state(world, thread);
            thread->state = THREAD_RELEASED;
        }
    }
}

struct completion *thread_make_reply(struct world *world, struct thread *thread, uint32_t count)
{
    thread->reply.count = count;
    return count <= REPLY_COMPLETIONS
               ? thread->reply.completions
               : world_payload(world, &thread->reply.payload, count * sizeof(struct completion));
}

void thread_answer(struct world *world, struct thread *thread)
{
    thread->reply.time = thread->clock;
    thread->reply.thread = (uint32_t)thread->index;
    if (thread->process->scheduling)
        threads_note_reply(world, thread->process);
    world->setup.host->reply(world->setup.host, thread, &thread->reply);
    thread->reply.advice = (struct poll_advice){0};
    thread->reply.count = 0;
    thread->reply.cause = REPLY_ANSWERS;
    thread->reply.payload.bytes = 0;
}

/* A thread that is released only in its turn finds all that comes before it done, and nothing that
 * comes after it begun. */
static void resume(struct world *world, struct thread *thread, bool in_its_turn)
{
    const struct process *process = thread->process;
    if (world->draining || process->state != PROCESS_RUNNING)
        return;
    thread->clock = larger(thread->clock, world->now);
    if (process->scheduling) {
        threads_resume(world, thread, process->exposures == 0 && !in_its_turn);
        return;
    }
    if (process->exposures == 0 && process->threads->len == 1 && !in_its_turn) {
        release(world, &thread->turn);
        return;
    }
    thread->state = THREAD_DUE;
    thread->turn.fire = release;
    set_turn_timer(world, thread, in_its_turn ? ORDER_TURN : ORDER_RELEASE);
}

/* Once a rank has had to be left running, there is no order to keep, and ranks that wait for each
 * other's stores do better side by side. */
void thread_resume(struct world *world, struct thread *thread)
{
    resume(world, thread,
           thread->process->shares_memory && !world->unordered &&
               !world->setup.settings.former.real_clocks);
}

bool thread_commit_pause(struct world *world, struct thread *thread, struct entry *entry)
{
    const struct process *process = thread->process;
    thread_block(world, thread);
    thread->clock = larger(thread->clock, process->link_free);
    if (!entry->pause.sleeps && backlog_holds(world, thread))
        return true;
    thread->clock += backlog_delay(process);
    if (entry->pause.sleeps)
        resume(world, thread, true);
    else
        thread_resume(world, thread);
    return true;
}

void process_add_outsider(struct world *world, struct process *process)
{
    if (!process->outsider)
        g_ptr_array_add(world->outsiders, process);
    process->outsider = true;
}

bool thread_commit_extra_threads(struct world *world, struct thread *thread, struct entry *entry)
{
    if (!world->setup.settings.former.real_clocks)
        finding_gap(
            world->setup.findings, NULL,
            "threads were left to the system, so their order was not controlled, and faults "
            "between them were found only if they happened");
    thread->process->helpers_may_call = entry->extra_threads.may_call;
    process_add_outsider(world, thread->process);
    return true;
}

bool process_has_thread(const struct process *process, enum thread_state state)
{
    for (guint i = 0; i < process->threads->len; i++)
        if (process_thread(process, (int)i)->state == state)
            return true;
    return false;
}

void world_leave_away(struct world *world, struct process *process)
{
    world->unordered = true;
    process_add_outsider(world, process);
    for (guint i = 0; i < process->threads->len; i++) {
        struct thread *thread = process_thread(process, (int)i);
        if (thread->state == THREAD_RUNNING) {
            leave_state(world, thread);
            thread->state = THREAD_AWAY;
        }
    }
}
