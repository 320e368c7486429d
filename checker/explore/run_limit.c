#include "checker/explore/run_limit.h"

#include <mpi.h>

/* A loop that counts is never known to be stuck. Any other must be left the time for that, unless
 * it may well wait for a receive that was told to take a message which does not come. */
enum { SPARE_POLLS = 1 << 14, SPARE_PINNED_POLLS = 256 };

static void count_step(struct chooser *chooser)
{
    struct run_limit *limit = CONTAINER_OF(chooser, struct run_limit, chooser);
    if (++limit->steps == limit->most_steps)
        world_stop(chooser->world, WORLD_UNSATISFIED, NULL);
}

static void started(struct chooser *chooser, struct operation *operation)
{
    count_step(chooser);
}

static void chose(struct chooser *chooser, const struct choice *choice)
{
    if (!choice->operation && choice->part == 0)
        count_step(chooser);
}

static bool has_pinned_receive(const struct world *world)
{
    for (const struct operation *each = world->operations; each; each = each->next)
        if (!each->done && each->pinned != MPI_ANY_SOURCE)
            return true;
    return false;
}

uint64_t run_limit_polls(const struct thread *thread)
{
    return thread->polling.in_vain + thread->polling.unasked;
}

static void resumed(struct observer *observer, const struct thread *thread)
{
    struct run_limit *limit = CONTAINER_OF(observer, struct run_limit, observer);
    uint64_t polls = run_limit_polls(thread);
    limit->polls = MAX(limit->polls, polls);
    if (polls / 2 <= limit->usual_polls)
        return;
    uint64_t further = polls - 2 * limit->usual_polls;
    limit->is_stuck |= further >= SPARE_POLLS ||
                       (further % SPARE_PINNED_POLLS == 0 && has_pinned_receive(observer->world));
    if (limit->is_stuck)
        world_stop(limit->chooser.world, WORLD_UNSATISFIED, NULL);
}

struct run_limit run_limit_make(uint64_t most_steps, uint64_t usual_polls)
{
    return (struct run_limit){{.started = started, .chose = chose},
                              {.resumed = resumed},
                              .most_steps = most_steps,
                              .usual_polls = usual_polls};
}
