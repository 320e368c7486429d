#include "models/platforms/cluster.h"

#include "core/system/files.h"
#include "models/platforms/placement.h"
#include "models/platforms/platform.h"
#include "models/platforms/routes.h"
#include "models/simgrid/actors.h"
#include "models/simgrid/engine.h"
#include "models/simgrid/flows.h"

#include <stdio.h>

enum {
    SPARE_HOSTS = 64,           /* for spawned processes */
    HOSTFILE_HOSTS = 4096,      /* the least that the default cluster offers a hostfile */
    DEFAULT_RANKS_PER_HOST = 2, /* code for one host runs from 2 ranks on, and for several from 3 */
};

/* A copy through shared memory, for platforms that do not say. */
static const struct route within_host = {.latency = 200, .ns_per_byte = 0.05};

struct network_model {
    const char *name;
    bool flows, acknowledges;
    const char *settings[4];
};

static const struct network_model network_models[] = {
    {"routes"},
    /* Plain sharing: a flow that is alone takes as long as under "routes". */
    {"flows", true, false, {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0"}},
    {"tcp", true, true, {"network/model:LV08"}},
};

struct cluster {
    struct network network;
    struct driver driver;
    const struct cluster_options *options;
    const struct network_model *model;
    bool is_loaded;
    struct flows *flows;
    struct placement placement;
    bool uniform, has_loopback;
    bool is_plain; /* a flow that is alone takes its route's time */
    struct routes *routes;
};

static struct cluster *cluster_of(struct network *network)
{
    return CONTAINER_OF(network, struct cluster, network);
}

static int host_of(struct network *network, int process)
{
    return placement_host(&cluster_of(network)->placement, process);
}

static const char *host_name(struct network *network, int host)
{
    return engine_host_name(host);
}

static double host_flops(struct network *network, int host)
{
    return engine_host_flops(host);
}

static bool find_route(struct network *network, int from_host, int to_host, struct route *route)
{
    struct cluster *cluster = cluster_of(network);
    if (cluster->uniform) {
        to_host = from_host != to_host;
        from_host = 0;
    }
    if (from_host != to_host)
        return routes_find(cluster->routes, from_host, to_host, route);
    if (!cluster->has_loopback || !routes_find(cluster->routes, from_host, to_host, route))
        *route = within_host;
    return true;
}

/* A step of a collective is charged a latency anyway. That hides the sharing of a link, even by all
 * its flows at once, if their data is this short. */
static bool is_negligible(const struct network_transfer *transfer, struct route route)
{
    return transfer->rivals > 0 &&
           (double)transfer->bytes * (double)transfer->rivals * route.ns_per_byte <
               (double)route.latency;
}

static void carry(struct network *network, struct world *world,
                  const struct network_transfer *transfer)
{
    struct route route = world_route(world, transfer->from, transfer->to);
    if (transfer->from->host != transfer->to->host && world->end == WORLD_GOES_ON &&
        !(cluster_of(network)->is_plain && is_negligible(transfer, route)))
        flows_carry(cluster_of(network)->flows, world, transfer);
    else
        transfer->arrives(world, transfer->operation,
                          transfer->leaves + transfer->delay + route.latency +
                              (vtime)((double)transfer->bytes * route.ns_per_byte));
}

GOptionGroup *cluster_option_group(struct cluster_options *options)
{
    const GOptionEntry entries[] = {
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &options->platform,
         "Run on this SimGrid platform: a file, or laptop, fat-tree, torus or two-sites", "F.xml"},
        {"hostfile", 0, 0, G_OPTION_ARG_FILENAME, &options->hostfile,
         "Place the ranks on the hosts that this file lists", "F"},
        {"hosts", 0, 0, G_OPTION_ARG_STRING, &options->hosts,
         "The same for a list, such as a:2,b:4", "LIST"},
        {"ranks-per-host", 0, 0, G_OPTION_ARG_INT, &options->ranks_per_host,
         "Place K ranks on each host (default 2; with a platform or hostfile, 1)", "K"},
        {"network", 0, 0, G_OPTION_ARG_STRING, &options->network,
         "Time messages by routes (default), flows that share links, or tcp", "MODEL"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group =
        g_option_group_new("cluster", "The cluster:", "Show the cluster's options", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

static const struct network_model *find_network_model(const char *name, GError **error)
{
    for (size_t i = 0; i < COUNT_OF(network_models); i++)
        if (!name || g_ascii_strcasecmp(name, network_models[i].name) == 0)
            return &network_models[i];
    refuse(error, "--network must be routes, flows or tcp, not '%s'", name);
    return NULL;
}

/* Hosts that no process will use only cost time to load. In a flat cluster, host N is among the
 * first N + 1. The default cluster grows for a hostfile only within reason. */
static int hosts_wanted(const struct cluster_options *options, const struct placement *placement)
{
    int for_ranks = (options->ranks - 1) / placement->ranks_per_host + 1 + SPARE_HOSTS;
    if (!placement->hostfile)
        return for_ranks;
    int most = options->platform ? INT_MAX : MAX(for_ranks, HOSTFILE_HOSTS);
    return MIN(placement_highest_number(placement), most - 1) + 1;
}

static bool open_platform(struct cluster *cluster, GError **error)
{
    const struct cluster_options *options = cluster->options;
    const struct network_model *model = cluster->model;
    int hosts = hosts_wanted(options, &cluster->placement);
    struct platform *platform = platform_read(options->platform, hosts, error);
    if (!platform)
        return false;
    if (platform->unknown_model_line)
        fprintf(stderr,
                "mpisim: %s:%d: this network/model is ignored, since it is not CM02, LV08 or SMPI; "
                "times are those of --network %s\n",
                platform->name, platform->unknown_model_line, model->name);
    cluster->uniform = platform->uniform;
    cluster->has_loopback = platform->has_loopback;
    cluster->is_plain = !model->acknowledges && !(model->flows && platform->settings->len > 0);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)model->settings);
    for (unsigned i = 0; i < platform->settings->len; i++)
        g_strv_builder_add(builder, g_ptr_array_index(platform->settings, i));
    g_auto(GStrv) settings = g_strv_builder_end(builder);

    bool started = engine_start(&(struct engine_platform){platform->name, platform->xml->str,
                                                          settings, platform->settings_line,
                                                          .trusted = platform->shipped,
                                                          .acknowledges = !cluster->is_plain},
                                error);
    platform_free(platform);
    return started;
}

static bool read_hosts(const struct cluster_options *options, struct placement *placement,
                       GError **error)
{
    /* With a platform, a file's unknown name is more likely a slip than a real host. */
    placement->takes_real_names = !options->platform || !options->hostfile;
    if (options->hostfile)
        return placement_read_hostfile(placement, options->hostfile, error);
    return !options->hosts || placement_read_hosts(placement, options->hosts, error);
}

bool cluster_load(struct cluster *cluster, GError **error)
{
    struct placement *placement = &cluster->placement;
    return cluster->is_loaded ||
           (cluster->is_loaded = read_hosts(cluster->options, placement, error) &&
                                 open_platform(cluster, error) &&
                                 placement_find_hosts(placement, error));
}

static bool prepare(struct driver *driver, GError **error)
{
    return cluster_load(CONTAINER_OF(driver, struct cluster, driver), error);
}

static void drive(struct driver *driver, struct stepper *stepper)
{
    actors_drive(CONTAINER_OF(driver, struct cluster, driver)->flows, stepper);
}

static int ranks_per_host(const struct cluster_options *options)
{
    if (options->ranks_per_host > 0)
        return options->ranks_per_host;
    return options->platform || options->hostfile || options->hosts ? 1 : DEFAULT_RANKS_PER_HOST;
}

bool cluster_fill_slots(struct cluster_options *options, GError **error)
{
    if (options->ranks != 0)
        return true;
    struct placement placement = {.ranks_per_host = ranks_per_host(options)};
    bool is_read = read_hosts(options, &placement, error);
    options->ranks = placement_slot_count(&placement);
    placement_clear(&placement);
    return is_read;
}

struct cluster *cluster_open(const struct cluster_options *options, GError **error)
{
    const struct network_model *model = find_network_model(options->network, error);
    if (!model)
        return NULL;
    if (options->ranks_per_host < 0) {
        refuse(error, "--ranks-per-host must be at least 1");
        return NULL;
    }

    struct cluster *cluster = g_new(struct cluster, 1);
    *cluster = (struct cluster){
        .network = {.host_of = host_of,
                    .host_name = host_name,
                    .host_flops = host_flops,
                    .route = find_route,
                    .carry = model->flows ? carry : NULL},
        .driver = {drive, prepare},
        .options = options,
        .model = model,
        .flows = flows_new(),
        .routes = routes_new(),
        .placement.ranks_per_host = ranks_per_host(options),
    };
    return cluster;
}

void cluster_attach(struct cluster *cluster, struct run_setup *setup)
{
    setup->world.network = &cluster->network;
    setup->driver = &cluster->driver;
}

void cluster_free(struct cluster *cluster)
{
    if (!cluster)
        return;
    engine_stop();
    flows_free(cluster->flows);
    placement_clear(&cluster->placement);
    g_free(cluster->routes);
    g_free(cluster);
}
