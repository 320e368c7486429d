#include "scenarios/director/slowdown.h"

#include "core/world/engine/world.h"

static const double greatest_slowdown = 1e6;

static struct slowdown *slowdown_of(struct network *network)
{
    return CONTAINER_OF(network, struct slowdown, network);
}

static bool is_host(struct network *network, struct host_name wanted, int host)
{
    return wanted.name ? g_ascii_strcasecmp(wanted.name, network->host_name(network, host)) == 0
                       : network->host_of(network, wanted.rank) == host;
}

static bool fits(struct network *network, const struct slow_rule *rule, int host, int other)
{
    return is_host(network, rule->ends[0], host) &&
           (!rule->is_link || is_host(network, rule->ends[1], other));
}

static double times_between(const struct slowdown *slowdown, int from, int to, bool with_links)
{
    double times = 1;
    for (guint i = 0; i < slowdown->rules->len; i++) {
        const struct slow_rule *rule = &g_array_index(slowdown->rules, struct slow_rule, i);
        if ((with_links || !rule->is_link) &&
            (fits(slowdown->inner, rule, from, to) || fits(slowdown->inner, rule, to, from))) {
            *rule->applied = true;
            times *= rule->times;
        }
    }
    return MIN(times, greatest_slowdown);
}

static int host_of(struct network *network, int process)
{
    struct network *inner = slowdown_of(network)->inner;
    return inner->host_of(inner, process);
}

static const char *host_name(struct network *network, int host)
{
    struct network *inner = slowdown_of(network)->inner;
    return inner->host_name(inner, host);
}

static double host_flops(struct network *network, int host)
{
    const struct slowdown *slowdown = slowdown_of(network);
    return slowdown->inner->host_flops(slowdown->inner, host) /
           times_between(slowdown, host, host, false);
}

static bool find_route(struct network *network, int from_host, int to_host, struct route *route)
{
    const struct slowdown *slowdown = slowdown_of(network);
    if (!slowdown->inner->route(slowdown->inner, from_host, to_host, route))
        return false;
    double times = times_between(slowdown, from_host, to_host, true);
    route->latency = (vtime)((double)route->latency * times);
    route->ns_per_byte *= times;
    return true;
}

/* A flow keeps its share of the links, and its data comes later by the difference. */
static void carry(struct network *network, struct world *world,
                  const struct network_transfer *transfer)
{
    const struct slowdown *slowdown = slowdown_of(network);
    struct network_transfer slowed = *transfer;
    int from = slowed.from->host, to = slowed.to->host;
    struct route route;
    if (from != to && slowdown->inner->route(slowdown->inner, from, to, &route))
        slowed.delay += (vtime)((times_between(slowdown, from, to, true) - 1) *
                                ((double)route.latency + (double)slowed.bytes * route.ns_per_byte));
    slowdown->inner->carry(slowdown->inner, world, &slowed);
}

void slowdown_init(struct slowdown *slowdown)
{
    *slowdown = (struct slowdown){.rules = g_array_new(false, false, sizeof(struct slow_rule))};
}

void slowdown_clear(struct slowdown *slowdown)
{
    g_array_unref(slowdown->rules);
}

struct network *slowdown_wrap(struct slowdown *slowdown, struct network *inner)
{
    if (slowdown->rules->len == 0)
        return inner;
    slowdown->inner = inner;
    slowdown->network = (struct network){
        .host_of = host_of,
        .host_name = host_name,
        .host_flops = host_flops,
        .route = find_route,
        .carry = inner->carry ? carry : NULL,
    };
    return &slowdown->network;
}
