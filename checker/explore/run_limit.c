#include "checker/explore/run_limit.h"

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

struct run_limit run_limit_make(uint64_t most_steps)
{
    return (struct run_limit){{.started = started, .chose = chose}, 0, most_steps};
}
