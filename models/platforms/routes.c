#include "models/platforms/routes.h"

#include "models/simgrid/engine.h"

enum {
    LINES = 1 << 18, /* 6 MB if all are used; pages are touched as needed */
    SENDERS = 1 << 14,
    FEW_PEERS = 8, /* a host that asks for more is taken to ask for all */
};

struct line {
    int from_host, to_host;
    struct route route; /* all zeros while it is unused */
};

/* Direct-mapped, so its size does not depend on the ranks. */
struct routes {
    struct line lines[LINES];
    int64_t misses[SENDERS];
};

struct routes *routes_new(void)
{
    return g_new0(struct routes, 1);
}

static struct line *line_for(struct routes *routes, int from_host, int to_host)
{
    /* The routes from one host lie side by side, and those among 512 hosts never collide. */
    unsigned position = (unsigned)from_host * 512 + (unsigned)(from_host >> 9) * 77 + to_host;
    return &routes->lines[position % LINES];
}

static bool ask(struct routes *routes, int from_host, int first_host, int count)
{
    struct route_batch batch = {from_host, first_host, count};
    bool answered = engine_routes(&batch);
    for (int i = 0; answered && i < count; i++)
        *line_for(routes, from_host, first_host + i) =
            (struct line){from_host, first_host + i, batch.routes[i]};
    return answered;
}

static void learn(struct routes *routes, int from_host, int to_host)
{
    int64_t *misses = &routes->misses[from_host % SENDERS];
    int first = to_host - to_host % ENGINE_ROUTE_BATCH;
    if (++*misses > FEW_PEERS) {
        if (ask(routes, from_host, first, MIN(ENGINE_ROUTE_BATCH, engine_host_count() - first)))
            return;
        *misses = INT64_MIN; /* a failure costs a new child process */
    }
    if (!ask(routes, from_host, to_host, 1))
        *line_for(routes, from_host, to_host) = (struct line){from_host, to_host, {VTIME_NEVER}};
}

bool routes_find(struct routes *routes, int from_host, int to_host, struct route *route)
{
    const struct line *line = line_for(routes, from_host, to_host);
    bool is_unused = line->route.latency == 0 && line->route.ns_per_byte == 0;
    if (is_unused || line->from_host != from_host || line->to_host != to_host)
        learn(routes, from_host, to_host);
    *route = line->route;
    return route->latency != VTIME_NEVER;
}
