#include "models/simgrid/flows.h"

#include "models/simgrid/engine.h"

#include <math.h>

/* A flow in progress needs an actor, and SimGrid's solver looks at all those on a link whenever
 * one ends. So a process has a window of flows, and its later ones queue behind them. */
enum { WIDEST_WINDOW = 64, CARRIER_LIMIT = 8192 };

struct sender {
    int flying;
    GQueue queued;
};

struct flow {
    struct flows *flows;
    struct network_transfer transfer;
    struct sender *sender;
    struct timer start;
    struct carrier *carrier; /* while it flies */
    GList link;              /* in flows->all */
};

/* An actor that sees one flow after another through. */
struct carrier {
    struct flows *flows;
    struct actor *actor;
    struct flow *flow; /* NULL while it is idle, or once the run is over */
    int from_host, to_host;
    int64_t bytes;
};

struct flows {
    struct world *world;
    GQueue all;
    GPtrArray *senders; /* by process */
    GQueue idle;        /* carriers */
    GQueue landed;      /* flows that the world has not heard of yet */
    int flying;
    bool awaited;
    vtime epoch;
    double epoch_seconds;
};

static void sender_free(void *data)
{
    struct sender *sender = data;
    if (sender)
        g_queue_clear(&sender->queued);
    g_free(sender);
}

struct flows *flows_new(void)
{
    struct flows *flows = g_new0(struct flows, 1);
    flows->senders = g_ptr_array_new_with_free_func(sender_free);
    return flows;
}

void flows_free(struct flows *flows)
{
    g_ptr_array_unref(flows->senders);
    g_queue_clear(&flows->idle);
    g_free(flows);
}

static void carry_flow(void *data)
{
    struct carrier *carrier = data;
    struct flows *flows = carrier->flows;
    engine_transfer(carrier->from_host, carrier->to_host, carrier->bytes);
    g_queue_push_head(&flows->idle, carrier);
    if (!carrier->flow)
        return;
    carrier->flow->carrier = NULL;
    g_queue_push_tail(&flows->landed, g_steal_pointer(&carrier->flow));
    if (flows->awaited) {
        flows->awaited = false;
        engine_signal();
    }
}

static void take_off(struct flows *flows, struct flow *flow)
{
    int from_host = flow->transfer.from->host;
    struct carrier *carrier = g_queue_pop_head(&flows->idle);
    if (!carrier) {
        carrier = g_new0(struct carrier, 1);
        carrier->flows = flows;
        carrier->actor = engine_actor_new(from_host, carry_flow, carrier);
    }
    carrier->flow = flow;
    flow->carrier = carrier;
    carrier->from_host = from_host;
    carrier->to_host = flow->transfer.to->host;
    carrier->bytes = flow->transfer.bytes;
    flow->sender->flying++;
    flows->flying++;
    engine_wake(carrier->actor);
}

static void start(struct world *world, struct timer *timer)
{
    struct flow *flow = CONTAINER_OF(timer, struct flow, start);
    struct flows *flows = flow->flows;
    if (flows->flying == 0) {
        flows->epoch = world->now;
        flows->epoch_seconds = engine_seconds();
    }
    int window = CLAMP(CARRIER_LIMIT / (int)world->processes->len, 1, WIDEST_WINDOW);
    if (flow->sender->flying < window)
        take_off(flows, flow);
    else
        g_queue_push_tail(&flow->sender->queued, flow);
}

static struct sender *sender_of(struct flows *flows, const struct process *process)
{
    if ((unsigned)process->id >= flows->senders->len)
        g_ptr_array_set_size(flows->senders, process->id + 1);
    if (!flows->senders->pdata[process->id])
        flows->senders->pdata[process->id] = g_new0(struct sender, 1);
    return g_ptr_array_index(flows->senders, process->id);
}

void flows_carry(struct flows *flows, struct world *world, const struct network_transfer *transfer)
{
    struct flow *flow = g_new(struct flow, 1);
    *flow = (struct flow){
        .flows = flows,
        .transfer = *transfer,
        .sender = sender_of(flows, transfer->from),
        .start.fire = start,
        .link.data = flow,
    };
    flows->world = world;
    g_queue_push_tail_link(&flows->all, &flow->link);
    world_schedule(world, &flow->start, transfer->leaves);
}

static void land(struct flows *flows, struct flow *flow, vtime at)
{
    flows->flying--;
    flow->sender->flying--;
    struct flow *next = g_queue_pop_head(&flow->sender->queued);
    if (next)
        take_off(flows, next);

    flow->transfer.arrives(flows->world, flow->transfer.operation, at + flow->transfer.delay);
    g_queue_unlink(&flows->all, &flow->link);
    g_free(flow);
}

static vtime flow_time(const struct flows *flows)
{
    return flows->epoch + llround((engine_seconds() - flows->epoch_seconds) * VTIME_SECOND);
}

static void await_landing(struct flows *flows, vtime at_most)
{
    flows->awaited = true;
    bool signalled =
        engine_await_signal(at_most == VTIME_NEVER ? 0 : (double)at_most / VTIME_SECOND);
    /* A signal that came just as the time ran out must not be left for the next wait. */
    if (!signalled && !flows->awaited)
        engine_await_signal(0);
    flows->awaited = false;
}

bool flows_advance(struct flows *flows, vtime until)
{
    if (flows->flying == 0)
        return false;
    vtime now = flow_time(flows);
    if (g_queue_is_empty(&flows->landed) && until > now) {
        await_landing(flows, until == VTIME_NEVER ? VTIME_NEVER : until - now);
        now = flow_time(flows);
    }

    bool arrived = !g_queue_is_empty(&flows->landed);
    for (struct flow *flow; (flow = g_queue_pop_head(&flows->landed));)
        land(flows, flow, larger(now, flows->world->now));
    return arrived;
}

void flows_finish(struct flows *flows)
{
    flows->flying = 0;
    g_queue_clear(&flows->landed);
    g_ptr_array_set_size(flows->senders, 0);
    for (GList *link; (link = g_queue_pop_head_link(&flows->all));) {
        struct flow *flow = link->data;
        if (flow->start.position)
            timers_unset(&flows->world->timers, &flow->start);
        if (flow->carrier)
            flow->carrier->flow = NULL;
        g_free(flow);
    }
}
