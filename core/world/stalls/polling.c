#include "core/world/stalls/polling.h"

#include "core/world/engine/naming.h"
#include "core/world/engine/resource.h"
#include "core/world/engine/wait.h"

enum {
    FIRST_STEP_NS = 100,
    POLLS_PER_DOUBLING = 4,
    MOST_DOUBLINGS = 13,
    /* A loop is inspected after so many calls, and at each 16-fold of that. */
    FIRST_LEVEL = 1024,
    LEVEL_GROWTH = 16,
    LONGEST_CIRCLE = 1024, /* in calls */
    /* One repeat makes a suspect. The circle that the next ends may have begun too early. */
    REPEATS_OF_PROOF = 3,
    /* Past STILL_AFTER, a rank may refuse an eighth as many polls as have failed so far. */
    STILL_AFTER = FIRST_LEVEL + 16,
    INSPECTED_POLLS = 20,
    REFUSAL_SHARE = 8,
    MOST_REFUSALS = 4096,
    FEWEST_SKIPPED = 64,
};

static bool only_looks(const struct world *world, const struct operation *operation)
{
    return operation->only_looks && !world->setup.settings.former.looks_are_progress;
}

void polling_note_step(struct world *world, const struct operation *operation, vtime at)
{
    if (only_looks(world, operation))
        world->standstill.looks++;
    else
        world_progress(world, at);
}

/* The greatest level that so many calls have reached, or 0. */
static uint64_t level_of(uint64_t calls)
{
    uint64_t level = 0;
    for (uint64_t next = FIRST_LEVEL; next <= calls; next *= LEVEL_GROWTH)
        level = next;
    return level;
}

static bool others_are_awake(const struct world *world)
{
    struct world_host *host = world->setup.host;
    return host->is_awake && host->is_awake(host);
}

static bool is_isolated(const struct process *process)
{
    return process->exposures == 0 && !process->keeps_state;
}

void polling_skip(struct world *world, const struct thread *thread, uint32_t count)
{
    if (count >= FEWEST_SKIPPED && is_isolated(thread->process) &&
        thread->process->threads->len == 1)
        process_thread(thread->process, thread->index)->skipped_polls =
            (uint16_t)MIN(count, UINT16_MAX);
}

static void charge(const struct world *world, struct thread *thread)
{
    uint64_t doublings = MIN(thread->polling.streak / POLLS_PER_DOUBLING, MOST_DOUBLINGS);
    thread->polling.streak++;
    thread->clock = larger(thread->clock, world->now) + ((vtime)FIRST_STEP_NS << doublings);
}

static void skip(const struct world *world, struct thread *thread)
{
    uint16_t count = thread->skipped_polls;
    thread->skipped_polls = 0;
    thread->reply.advice = (struct poll_advice){.binding = true, .refusals = count};
    naming_skip(thread, thread->wait.site, thread->wait.poll ? NAMING_THE_CALL : OPERATION_RECEIVE,
                count);
    for (int i = 0; i < count; i++)
        charge(world, thread);
}

static bool is_suspect(const struct world *world, const struct thread *thread)
{
    return thread->polling.seen_progress == world->progress && thread->polling.loop.repeats > 0 &&
           thread->polling.loop.level >= world->standstill.level;
}

void polling_stir(struct world *world, const struct thread *thread)
{
    if (world->standstill.stage == STANDSTILL_UNKNOWN || is_suspect(world, thread))
        return;
    if (world->standstill.stage == STANDSTILL_PROVED)
        polling_wake(world);
    world->standstill.stage = STANDSTILL_UNKNOWN;
}

/* Whether each thread is blocked, or has come back to its mark so often. */
static bool all_repeat(const struct world *world, int times)
{
    for (guint id = 0; id < world->processes->len; id++) {
        const struct process *process = world_process(world, (int)id);
        if (process->state != PROCESS_RUNNING)
            continue;
        /* Threads that the world does not see may store to a window. */
        if ((process->outsider || process->threads->len > 1) && !is_isolated(process))
            return false;
        for (guint i = 0; i < process->threads->len; i++) {
            const struct thread *thread = process_thread(process, (int)i);
            if (is_suspect(world, thread)
                    ? thread->polling.loop.repeats < times && !thread->polling.loop.is_parked
                    : thread->state != THREAD_BLOCKED)
                return false;
        }
    }
    return true;
}

/* A loop may well wait for a fetch that has been under way since its last circle. */
static bool awaits_a_look(const struct thread *thread)
{
    const struct loop *loop = &thread->polling.loop;
    const GPtrArray *slots = thread->process->slots;
    for (guint slot = 1; slot < slots->len; slot++) {
        const struct operation *each = slots->pdata[slot];
        if (each && each->only_looks && (!each->wanted || thread->wait.poll) &&
            each->serial <= loop->serial && !(each->done && each->done_at <= loop->since))
            return true;
    }
    return false;
}

static bool stands_alone(const struct thread *thread)
{
    return is_isolated(thread->process) && !thread->polling.loop.uses_window;
}

/* Only the circles from here on count towards the proof. */
static void suspect_standstill(struct world *world)
{
    world->standstill.stage = STANDSTILL_SUSPECTED;
    for (guint id = 0; id < world->processes->len; id++) {
        struct loop *loop = &process_thread(world_process(world, (int)id), 0)->polling.loop;
        loop->repeats = MIN(loop->repeats, 1);
    }
}

/* Returns whether the thread is now known to go round until there is progress. */
static bool count_repeat(struct world *world, struct thread *thread)
{
    struct loop *loop = &thread->polling.loop;
    struct standstill *standstill = &world->standstill;
    bool counts = world->setup.settings.former.looks_are_progress ? stands_alone(thread)
                                                                  : !awaits_a_look(thread);
    loop->serial = world->serial;
    loop->since = world->now;
    if (!counts)
        return false;
    loop->repeats++;
    loop->asks_left = LONGEST_CIRCLE;
    if (standstill->stage == STANDSTILL_UNKNOWN && !stands_alone(thread) && all_repeat(world, 1))
        suspect_standstill(world);
    else if (standstill->stage == STANDSTILL_SUSPECTED && loop->repeats == REPEATS_OF_PROOF &&
             all_repeat(world, REPEATS_OF_PROOF))
        standstill->stage = STANDSTILL_PROVED;
    return stands_alone(thread) || standstill->stage == STANDSTILL_PROVED;
}

static enum poll_comparison inspect(struct world *world, struct thread *thread)
{
    struct loop *loop = &thread->polling.loop;
    struct standstill *standstill = &world->standstill;
    uint64_t level = level_of(++loop->calls);
    if (level > standstill->level && !stands_alone(thread))
        *standstill = (struct standstill){standstill->looks, level};
    level = MAX(level, standstill->level);
    if (level > loop->level) {
        *loop = (struct loop){loop->calls,         level,
                              LONGEST_CIRCLE,      .serial = UINT64_MAX,
                              .since = world->now, .uses_window = loop->uses_window};
        return COMPARE_AFRESH;
    }
    /* A comparison is costly, so one that has come round waits for the slowest without any. */
    int wanted = standstill->stage == STANDSTILL_UNKNOWN     ? 1
                 : standstill->stage == STANDSTILL_SUSPECTED ? REPEATS_OF_PROOF
                                                             : INT_MAX;
    if (loop->repeats >= wanted || loop->asks_left == 0)
        return COMPARE_NOTHING;
    loop->asks_left--;
    return COMPARE_AGAIN;
}

/* The wait's result is withheld, so to a deadlock report it has none. */
static void park(struct world *world, struct thread *thread)
{
    for (uint32_t i = 0; i < thread->wait.operation_count; i++)
        if (thread->wait.operations[i]->wanted)
            thread->wait.operations[i]->result.flags |= COMPLETION_NOTHING;
    thread->wait.repeats = false;
    thread->polling.loop.is_parked = true;
    g_ptr_array_add(world->spinning, thread);
}

static void advise(struct thread *thread)
{
    struct polling *polling = &thread->polling;
    struct poll_advice *advice = &thread->reply.advice;
    uint64_t polls = ++polling->in_vain;
    advice->still = polls > STILL_AFTER;
    if (advice->still && polls - level_of(polls) > INSPECTED_POLLS && polling->loop.repeats == 0)
        advice->refusals = (uint16_t)MIN(polls / REFUSAL_SHARE, MOST_REFUSALS);
    polling->unasked += advice->refusals;
}

/* A thread that sleeps, and is in no loop of its own, may yet do anything. */
static bool others_sleep(const struct world *world)
{
    for (guint id = 0; id < world->processes->len; id++) {
        const struct thread *thread = process_thread(world_process(world, (int)id), 0);
        bool polls = thread->polling.seen_progress == world->progress && thread->polling.loop.calls;
        if (thread->state != THREAD_BLOCKED && thread->clock > world->now && !polls)
            return true;
    }
    return false;
}

static void give_up(struct world *world, const struct thread *thread)
{
    if (resource_any_waits_for_turn(world)) {
        world_stop(world, WORLD_UNSATISFIED, NULL); /* the loop may wait for that very claim */
    } else if (others_sleep(world) || others_are_awake(world)) {
        world_progress(world, 0);
    } else {
        world_fault(world, RULE_POLLING_GIVEN_UP,
                    process_location(thread->process, thread->wait.site),
                    .limit = DECIMAL(POLLING_LIMIT));
        world_stop(world, WORLD_GAVE_UP,
                   "rank %d polled up to %d times while nothing else happened",
                   thread->process->rank, POLLING_LIMIT);
    }
}

static void fail(struct world *world, struct thread *thread)
{
    struct polling *polling = &thread->polling;
    if (polling->seen_looks != world->standstill.looks)
        polling->in_vain = polling->unasked = 0;
    polling->seen_looks = world->standstill.looks;
    advise(thread);
    if (polling->in_vain + polling->unasked >= POLLING_LIMIT)
        give_up(world, thread);
    charge(world, thread);
    if (thread->skipped_polls > 0)
        skip(world, thread);
}

/* So that few circles pass while another rank works or sleeps. */
static void slow_down(const struct world *world, struct thread *thread, bool fruitful)
{
    vtime least = fruitful ? (vtime)FIRST_STEP_NS << MOST_DOUBLINGS : 0;
    vtime share = (world->now - thread->polling.loop.since) / FIRST_LEVEL;
    thread->clock = larger(thread->clock, world->now) + CLAMP(share, least, VTIME_SECOND);
}

void polling_inquire(struct world *world, const struct thread *thread, const struct site *site,
                     bool afresh)
{
    struct inquiry *inquiry = &process_thread(thread->process, thread->index)->inquiry;
    inquiry->site = site;
    if (inquiry->wanted != COMPARE_AFRESH)
        inquiry->wanted = afresh ? COMPARE_AFRESH : COMPARE_AGAIN;
}

static void pursue_inquiry(struct thread *thread)
{
    struct inquiry *inquiry = &thread->inquiry;
    if (thread->wait.repeats && inquiry->asked)
        inquiry->in_circle = inquiry->asked;
    if (thread->reply.advice.comparison == COMPARE_NOTHING)
        thread->reply.advice.comparison = inquiry->wanted;
    *inquiry = (struct inquiry){.asked = inquiry->site, .in_circle = inquiry->in_circle};
}

bool polling_admit(struct world *world, struct thread *thread, bool fruitful)
{
    struct polling *polling = &thread->polling;
    const struct wait *wait = &thread->wait;
    bool learns = false, looks = false;
    for (uint32_t i = 0; i < wait->operation_count; i++) {
        const struct operation *each = wait->operations[i];
        looks |= only_looks(world, each);
        learns |= fruitful && each->wanted && !only_looks(world, each);
    }
    if (fruitful)
        polling->streak = 0;
    if (learns) {
        pursue_inquiry(thread);
        world_progress(world, 0);
        return true;
    }

    polling_stir(world, thread);
    /* What is known to come later may end the loop as well. */
    if (polling->seen_progress != world->progress || world->now <= world->latest)
        *polling = (struct polling){.streak = polling->streak, .seen_progress = world->progress};
    polling->loop.uses_window |= looks;
    if (wait->repeats && polling->loop.level > 0 && count_repeat(world, thread)) {
        park(world, thread);
        return false;
    }
    thread->reply.advice.comparison = inspect(world, thread);
    pursue_inquiry(thread);
    if (!fruitful)
        fail(world, thread);
    if (polling->loop.repeats > 0)
        slow_down(world, thread, fruitful);
    if (world->faulted && polling->in_vain >= FIRST_LEVEL)
        world_stop(world, WORLD_STOPPED, NULL);
    return true;
}

static void poll_again(struct world *world, struct timer *timer)
{
    wait_end(world, CONTAINER_OF(timer, struct thread, wait.timer));
}

void polling_wake(struct world *world)
{
    for (guint i = 0; i < world->spinning->len; i++) {
        struct thread *thread = g_ptr_array_index(world->spinning, i);
        thread->polling.loop.is_parked = false;
        thread->wait.timer.fire = poll_again;
        world_schedule(world, &thread->wait.timer, world->now);
    }
    g_ptr_array_set_size(world->spinning, 0);
}
