#include "core/sim/actors.h"

#include "core/sim/engine.h"
#include "core/sim/flows.h"

/* Each actor's stack takes two of a process's 65,530 mappings. Past this many, processes share. */
enum { ACTOR_LIMIT = 16384 };

struct relay {
    struct stepper *stepper;
    struct flows *flows;
    GPtrArray *actors;    /* by seat; made at a process's first turn */
    struct process *next; /* whose turn the baton brings, or NULL once the run is over */
};

static unsigned seat_of(const struct process *process)
{
    return (unsigned)process->id % ACTOR_LIMIT;
}

/* Does all that comes before the next turn, and returns its process, or NULL at the end. */
static struct process *next_turn(struct relay *relay, struct actor *self)
{
    struct world *world = relay->stepper->world;
    while (world->end == WORLD_GOES_ON) {
        vtime next = world_next_time(world);
        if (flows_advance(relay->flows, self, next))
            continue;
        if (next == VTIME_NEVER) {
            relay->stepper->stalled(relay->stepper);
            continue;
        }
        struct process *process = world_advance(world);
        if (process)
            return process;
    }
    return NULL;
}

static actor_body take_turns;

static void pass_baton(struct relay *relay)
{
    unsigned seat = seat_of(relay->next);
    if (seat >= relay->actors->len)
        g_ptr_array_set_size(relay->actors, (int)seat + 1);
    if (!relay->actors->pdata[seat])
        relay->actors->pdata[seat] = engine_actor_new(relay->next->host, take_turns, relay);
    engine_wake(g_ptr_array_index(relay->actors, seat));
}

static void dismiss_others(struct relay *relay, const struct actor *self)
{
    for (unsigned seat = 0; seat < relay->actors->len; seat++) {
        struct actor *actor = g_ptr_array_index(relay->actors, seat);
        if (actor && actor != self)
            engine_wake(actor);
    }
    flows_finish(relay->flows);
}

static void take_turns(struct actor *self, void *data)
{
    struct relay *relay = data;
    engine_wait(self);
    while (relay->next) {
        unsigned seat = seat_of(relay->next);
        relay->stepper->take_turn(relay->stepper, relay->next);
        relay->next = next_turn(relay, self);
        if (!relay->next) {
            dismiss_others(relay, self);
        } else if (seat_of(relay->next) != seat) {
            pass_baton(relay);
            engine_wait(self);
        }
    }
}

static void drive(struct driver *driver, struct stepper *stepper)
{
    struct relay relay = {
        .stepper = stepper,
        .flows = CONTAINER_OF(driver, struct actors, driver)->flows,
        .actors = g_ptr_array_new(),
    };
    /* No message is in flight before the first turn, so this needs no actor to wait in. */
    relay.next = next_turn(&relay, NULL);
    if (relay.next) {
        pass_baton(&relay);
        engine_run();
    }
    g_ptr_array_unref(relay.actors);
}

struct actors actors_driver(struct flows *flows)
{
    return (struct actors){.driver.drive = drive, .flows = flows};
}
