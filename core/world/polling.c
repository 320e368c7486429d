#include "core/world/polling.h"

#include "core/world/naming.h"
#include "core/world/resource.h"
#include "core/world/wait.h"

enum {
    FIRST_STEP_NS = 100,
    POLLS_PER_DOUBLING = 4,
    MOST_DOUBLINGS = 13,
    /* Memory is compared over WINDOW polls, from FIRST_WINDOW on and at each 16-fold of it. */
    FIRST_WINDOW = 1024,
    WINDOW = 16,
    /* These polls come before it: an interpreter tidies its memory only once it is looked at. */
    WARM_UP = 4,
    /* From STILL_AFTER on, a rank may refuse an eighth as many polls as have failed so far. */
    STILL_AFTER = FIRST_WINDOW + WINDOW,
    REFUSAL_SHARE = 8,
    MOST_REFUSALS = 4096,
    FEWEST_SKIPPED = 64,
};

void polling_succeed(struct world *world, struct thread *thread)
{
    thread->polling.streak = 0;
    world_progress(world, 0);
}

static bool in_window(uint64_t polls)
{
    uint64_t start = FIRST_WINDOW;
    while (start * WINDOW <= polls)
        start *= WINDOW;
    return polls >= start && polls <= start + WARM_UP + WINDOW;
}

static bool repeats_itself(struct polling *polling)
{
    if (polling->state != 0 && polling->state == polling->marked_state)
        return true;
    if (polling->state == 0 || polling->marked_state == 0 ||
        polling->in_vain % FIRST_WINDOW == WARM_UP)
        polling->marked_state = polling->state;
    return false;
}

static struct poll_advice advise(struct polling *polling)
{
    polling->in_vain++;
    struct poll_advice advice = {.wants_state = in_window(polling->in_vain),
                                 .still = polling->in_vain > STILL_AFTER};
    if (advice.still && !advice.wants_state)
        advice.refusals = (uint16_t)MIN(polling->in_vain / REFUSAL_SHARE, MOST_REFUSALS);
    polling->unasked += advice.refusals;
    return advice;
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

void polling_skip(struct thread *thread, uint32_t count)
{
    if (count >= FEWEST_SKIPPED && is_isolated(thread->process) &&
        thread->process->threads->len == 1)
        thread->skipped_polls = (uint16_t)MIN(count, UINT16_MAX);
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

bool polling_fail(struct world *world, struct thread *thread)
{
    struct polling *polling = &thread->polling;
    /* What is known to come later may end the loop as well. */
    if (polling->seen_progress != world->progress || world->now <= world->latest)
        *polling = (struct polling){.streak = polling->streak, .seen_progress = world->progress};

    bool repeats = repeats_itself(polling);
    if (repeats && is_isolated(thread->process)) {
        g_ptr_array_add(world->spinning, thread);
        return false;
    }
    thread->reply.advice = advise(polling);

    bool at_limit = polling->in_vain + polling->unasked >= POLLING_LIMIT;
    if (world->faulted && polling->in_vain >= FIRST_WINDOW) {
        world_stop(world, WORLD_STOPPED, NULL);
    } else if ((repeats || at_limit) && resource_any_waits_for_turn(world)) {
        world_stop(world, WORLD_UNSATISFIED, NULL); /* the loop may wait for that very claim */
    } else if (at_limit && others_are_awake(world)) {
        world_progress(world, 0);
    } else if (at_limit) {
        struct location at = process_location(thread->process, thread->wait.site, 0);
        world_report(world, &(struct finding){RULE_POLLING_GIVEN_UP,
                                              ARGUMENTS(DECIMAL(POLLING_LIMIT)), &at, 1});
        world_stop(world, WORLD_GAVE_UP,
                   "rank %d polled up to %d times while nothing else happened",
                   thread->process->rank, POLLING_LIMIT);
    }
    charge(world, thread);
    if (thread->skipped_polls > 0)
        skip(world, thread);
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
        thread->wait.timer.fire = poll_again;
        world_schedule(world, &thread->wait.timer, world->now);
    }
    g_ptr_array_set_size(world->spinning, 0);
}
