#include "models/simgrid/actors.h"

#include "models/simgrid/engine.h"
#include "models/simgrid/flows.h"

/* Each actor's stack takes two of a process's 65,530 mappings. Past this many, processes share. */
enum { ACTOR_LIMIT = 16384 };

/* There is one of these, as there is one engine. */
static struct {
    struct flows *flows;
    struct stepper *stepper;
    struct process *next;              /* whose turn it is, or NULL once the run is over */
    struct actor *actors[ACTOR_LIMIT]; /* made at a process's first turn */
} run;

/* Does all that comes before the next turn, and returns its process, or NULL at the end. */
static struct process *next_turn(void)
{
    struct world *world = run.stepper->world;
    while (world->end == WORLD_GOES_ON) {
        vtime next = world_next_time(world);
        if (flows_advance(run.flows, next))
            continue;
        if (next == VTIME_NEVER) {
            run.stepper->stalled(run.stepper);
            continue;
        }
        struct process *process = world_advance(world);
        if (process)
            return process;
    }
    return NULL;
}

static void take_turn(void *data);

static void wake_next(void)
{
    run.next = next_turn();
    if (!run.next) {
        flows_finish(run.flows);
        return;
    }
    struct actor **actor = &run.actors[run.next->id % ACTOR_LIMIT];
    if (!*actor)
        *actor = engine_actor_new(run.next->host, take_turn, NULL);
    engine_wake(*actor);
}

static void take_turn(void *data)
{
    run.stepper->take_turn(run.stepper, run.next);
    wake_next();
}

void actors_drive(struct flows *flows, struct stepper *stepper)
{
    run.flows = flows;
    run.stepper = stepper;
    /* No message is in flight before the first turn, so this needs no actor to wait in. */
    wake_next();
    engine_run();
}
