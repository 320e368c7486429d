#include "core/sim/engine.h"

#include "core/files/files.h"
#include "core/sim/fence.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>
#include <simgrid/version.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xbt/log.h>

#if SIMGRID_VERSION < 33300
#define PARSER_LINE "surf_parse_lineno"
#define TIME_PRECISION "surf/precision"
#else
#define PARSER_LINE "simgrid_parse_lineno"
#define TIME_PRECISION "precision/timing"
#endif

/* The library is opened by hand so that commands which simulate nothing do not wait for it. */
#define SIMGRID_FUNCTIONS(X)                                                                       \
    X(simgrid_init)                                                                                \
    X(simgrid_load_platform)                                                                       \
    X(simgrid_run)                                                                                 \
    X(simgrid_get_clock)                                                                           \
    X(xbt_log_control_set)                                                                         \
    X(sg_host_count)                                                                               \
    X(sg_host_list)                                                                                \
    X(sg_host_get_name)                                                                            \
    X(sg_host_get_speed)                                                                           \
    X(sg_host_get_route_latency)                                                                   \
    X(sg_host_get_route_bandwidth)                                                                 \
    X(sg_host_sendto)                                                                              \
    X(sg_actor_init)                                                                               \
    X(sg_actor_set_data)                                                                           \
    X(sg_actor_start_)                                                                             \
    X(sg_actor_self_get_data)                                                                      \
    X(sg_sem_init)                                                                                 \
    X(sg_sem_acquire)                                                                              \
    X(sg_sem_acquire_timeout)                                                                      \
    X(sg_sem_release)                                                                              \
    X(sg_sem_destroy)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    SIMGRID_FUNCTIONS(DECLARE)
#undef DECLARE
    const int *parser_line;
} simgrid;

struct actor {
    sg_sem_t wakeups;
    actor_body *body;
    void *data;
    size_t stack_offset;
};

/* Longer ones could overflow virtual time. */
enum { LONGEST_LATENCY_S = 86400 };

static sg_host_t *hosts;
static int host_count;
static GPtrArray *actors;

static const char *const fixed_arguments[] = {
    "mpisim",
    "--log=root.thres:error",
    "--log=root.fmt:%m%n",
    "--log=no_loc",
    "--cfg=debug/clean-atexit:off",
    ("--cfg=" TIME_PRECISION ":1e-10"),
    /* In KiB. A turn may run a director or read debug information. Untouched pages are free. */
    "--cfg=contexts/stack-size:512",
#ifdef __SANITIZE_ADDRESS__
    /* AddressSanitizer cannot follow a change of stack that it is not told of. */
    "--cfg=contexts/factory:thread",
    "--cfg=contexts/stack-size:4096",
#endif
};

static bool open_library(GError **error)
{
    void *library = dlopen(SIMGRID_SONAME, RTLD_LAZY);
    bool found = library != NULL;
#define FIND(name) found = found && (simgrid.name = dlsym(library, #name));
    SIMGRID_FUNCTIONS(FIND)
#undef FIND
    found = found && (simgrid.parser_line = dlsym(library, PARSER_LINE));
    return found || refuse(error, "cannot load SimGrid: %s", dlerror());
}

/* SimGrid installs handlers and a signal stack of its own; ours are put back. */
static void initialise(void *arguments)
{
    struct sigaction on_interrupt, on_fault;
    stack_t stack;
    sigaction(SIGINT, NULL, &on_interrupt);
    sigaction(SIGSEGV, NULL, &on_fault);
    sigaltstack(NULL, &stack);

    int count = (int)g_strv_length(arguments);
    g_autofree char **shuffled = g_memdup2(arguments, (count + 1) * sizeof(char *));
    simgrid.simgrid_init(&count, shuffled);

    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGSEGV, &on_fault, NULL);
    sigaltstack(&stack, NULL);
}

static char **arguments_for(const struct engine_platform *platform)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (size_t i = 0; i < COUNT_OF(fixed_arguments); i++)
        g_strv_builder_add(arguments, fixed_arguments[i]);
    for (char *const *setting = platform->settings; *setting; setting++) {
        g_autofree char *argument = g_strconcat("--cfg=", *setting, NULL);
        g_strv_builder_add(arguments, argument);
    }
    return g_strv_builder_end(arguments);
}

/* Floyd and Dijkstra zones work out their routes only when the first run starts. */
static void load(void *path)
{
    simgrid.simgrid_load_platform(path);
    simgrid.simgrid_run();
}

/* The cause, from the first line of SimGrid's last words. */
static char *cause_in(const char *words)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(?:Parse error at \\S+ |Uncaught exception .*?: )?"
                                            "(?:Invalid XML \\(.*?\\): )?"
                                            "(.+?)(?:. Existing netpoints:)?[.: ]*$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, words, 0, &match))
        return g_strdup("SimGrid crashed on this description");
    return g_match_info_fetch(match, 1);
}

static bool load_platform(const struct engine_platform *platform, const char *path, GError **error)
{
    g_auto(GStrv) arguments = arguments_for(platform);
    g_autofree char *words = NULL;
    if (!fence_call_quietly(initialise, arguments, &words)) {
        g_autofree char *cause = cause_in(words);
        return refuse_at(error, platform->name, platform->settings_line, "bad <config>: %s", cause);
    }
    if (!fence_call_quietly(load, (void *)path, &words)) {
        g_autofree char *cause = cause_in(words);
        return refuse_at(error, platform->name, *simgrid.parser_line, "%s", cause);
    }
    simgrid.xbt_log_control_set("root.app:file:/dev/null");
    return true;
}

static int compare_hosts(const void *a, const void *b)
{
    return strverscmp(simgrid.sg_host_get_name(*(const sg_host_t *)a),
                      simgrid.sg_host_get_name(*(const sg_host_t *)b));
}

static bool list_hosts(const char *name, GError **error)
{
    host_count = (int)simgrid.sg_host_count();
    if (host_count == 0)
        return refuse(error, "%s: the platform has no host", name);
    hosts = simgrid.sg_host_list();
    qsort(hosts, host_count, sizeof(sg_host_t), compare_hosts);
    return true;
}

bool engine_start(const struct engine_platform *platform, GError **error)
{
    g_assert(hosts == NULL);
    if (!open_library(error))
        return false;

    /* SimGrid reads only from a path, and this one leaves nothing behind. */
    int file = memfd_create("platform", MFD_CLOEXEC);
    bool loaded = file >= 0 && dprintf(file, "%s", platform->xml) >= 0;
    if (loaded) {
        g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
        loaded = load_platform(platform, path, error);
    } else {
        refuse(error, "cannot pass %s to SimGrid: %s", platform->name, g_strerror(errno));
    }
    if (file >= 0)
        close(file);
    return loaded && list_hosts(platform->name, error);
}

int engine_host_count(void)
{
    return host_count;
}

const char *engine_host_name(int host)
{
    return simgrid.sg_host_get_name(hosts[host]);
}

double engine_host_flops(int host)
{
    return simgrid.sg_host_get_speed(hosts[host]);
}

struct route_query {
    sg_host_t from, to;
    double seconds, bytes_per_second;
};

static void ask_route(void *data)
{
    struct route_query *query = data;
    query->seconds = simgrid.sg_host_get_route_latency(query->from, query->to);
    query->bytes_per_second = simgrid.sg_host_get_route_bandwidth(query->from, query->to);
}

bool engine_route(int from_host, int to_host, struct route *route)
{
    struct route_query query = {.from = hosts[from_host], .to = hosts[to_host]};
    if (!fence_call(ask_route, &query) || !(query.bytes_per_second > 0))
        return false;
    route->latency = llround(fmin(fmax(query.seconds, 0), LONGEST_LATENCY_S) * VTIME_SECOND);
    route->ns_per_byte = VTIME_SECOND / query.bytes_per_second;
    return true;
}

/* Stacks all start at the same place in a page. Left so, the frames that each hand-over touches
 * would compete for a few cache sets. */
enum { STACK_OFFSET_STEP = 320, STACK_OFFSETS = 12 };

static void actor_main(int argc, char **argv)
{
    struct actor *actor = simgrid.sg_actor_self_get_data();
    volatile char padding[actor->stack_offset + 1];
    padding[0] = 0;
    actor->body(actor, actor->data);
    (void)padding[0];
}

static void actor_free(void *data)
{
    struct actor *actor = data;
    simgrid.sg_sem_destroy(actor->wakeups);
    g_free(actor);
}

struct actor *engine_actor_new(int host, actor_body *body, void *data)
{
    if (!actors)
        actors = g_ptr_array_new_with_free_func(actor_free);
    struct actor *actor = g_new(struct actor, 1);
    *actor = (struct actor){
        .wakeups = simgrid.sg_sem_init(0),
        .body = body,
        .data = data,
        .stack_offset = (size_t)(actors->len % STACK_OFFSETS) * STACK_OFFSET_STEP,
    };
    g_ptr_array_add(actors, actor);

    sg_actor_t handle = simgrid.sg_actor_init("rank", hosts[host]);
    simgrid.sg_actor_set_data(handle, actor);
    simgrid.sg_actor_start_(handle, actor_main, 0, NULL);
    return actor;
}

void engine_run(void)
{
    simgrid.simgrid_run();
    g_clear_pointer(&actors, g_ptr_array_unref);
}

void engine_wake(struct actor *actor)
{
    simgrid.sg_sem_release(actor->wakeups);
}

void engine_wait(struct actor *self)
{
    simgrid.sg_sem_acquire(self->wakeups);
}

double engine_seconds(void)
{
    return simgrid.simgrid_get_clock();
}

bool engine_wait_at_most(struct actor *self, double seconds)
{
    return !simgrid.sg_sem_acquire_timeout(self->wakeups, seconds);
}

void engine_transfer(int from_host, int to_host, int64_t bytes)
{
    simgrid.sg_host_sendto(hosts[from_host], hosts[to_host], (double)bytes);
}
