#include "models/simgrid/engine.h"

#include "core/system/files.h"
#include "models/simgrid/probe.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/mailbox.h>
#include <simgrid/semaphore.h>
#include <simgrid/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/lsan_interface.h>
#endif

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
    X(simgrid_run_until)                                                                           \
    X(simgrid_get_clock)                                                                           \
    X(sg_host_count)                                                                               \
    X(sg_host_list)                                                                                \
    X(sg_host_get_name)                                                                            \
    X(sg_host_get_speed)                                                                           \
    X(sg_host_get_route_latency)                                                                   \
    X(sg_host_get_route_bandwidth)                                                                 \
    X(sg_host_sendto)                                                                              \
    X(sg_actor_init)                                                                               \
    X(sg_actor_set_data)                                                                           \
    X(sg_actor_set_host)                                                                           \
    X(sg_actor_start_)                                                                             \
    X(sg_actor_self_get_data)                                                                      \
    X(sg_actor_suspend)                                                                            \
    X(sg_actor_resume)                                                                             \
    X(sg_mailbox_by_name)                                                                          \
    X(sg_mailbox_put)                                                                              \
    X(sg_mailbox_get)                                                                              \
    X(sg_sem_init)                                                                                 \
    X(sg_sem_acquire_timeout)                                                                      \
    X(sg_sem_release)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    SIMGRID_FUNCTIONS(DECLARE)
#undef DECLARE
} simgrid;

struct actor {
    sg_actor_t handle;
    void (*body)(void *data);
    void *data;
    bool woken, suspended;
    char *stack_top;
};

/* An actor that only takes what is put in its mailbox. */
struct receiver {
    sg_actor_t handle;
    sg_mailbox_t mailbox;
};

/* Longer ones could overflow virtual time. */
enum { LONGEST_LATENCY_S = 86400 };

/* A turn may run a director or read debug information. Untouched pages are free. */
#define STACK_KIB 512

static struct probe probe;
static bool trusted, acknowledges;
static sg_host_t *hosts;
static int host_count;
static int busy_actors;
static sg_sem_t signals;

static const char *const fixed_arguments[] = {
    "mpisim",
    "--log=root.thres:error",
    "--log=root.fmt:%m%n",
    "--log=no_loc",
    "--cfg=debug/clean-atexit:off",
    ("--cfg=" TIME_PRECISION ":1e-10"),
    ("--cfg=contexts/stack-size:" G_STRINGIFY(STACK_KIB)),
#ifdef __SANITIZE_ADDRESS__
    "--cfg=contexts/guard-size:0", /* the leak checker would read the guard pages */
#endif
};

/* The destructors of SimGrid and its libraries take milliseconds, and from version 4 on complain of
 * the actors, which are meant to last. Exit handlers run in reverse, so this one forestalls them.
 */
static void skip_destructors(int status, void *unused)
{
    fflush(NULL);
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check();
#endif
    _Exit(status);
}

/* SimGrid and the libraries that it links look up some 40,000 symbols, mostly their own, and find
 * them sooner if they look among themselves first. They would then miss another allocator. */
static int binding_order(void)
{
    Dl_info allocator, libc;
    bool is_plain = dladdr(dlsym(RTLD_DEFAULT, "malloc"), &allocator) &&
                    dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &libc) &&
                    allocator.dli_fbase == libc.dli_fbase;
    return is_plain ? RTLD_DEEPBIND : 0;
}

static bool open_library(GError **error)
{
    void *library = dlopen(SIMGRID_SONAME, RTLD_LAZY | binding_order());
    bool found = library != NULL;
#define FIND(name) found = found && (simgrid.name = dlsym(library, #name));
    SIMGRID_FUNCTIONS(FIND)
#undef FIND
    found = found && (probe.position = dlsym(library, PARSER_LINE));
    return found || refuse(error, "cannot load SimGrid: %s", dlerror());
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

/* SimGrid installs handlers and a signal stack of its own; ours are put back. */
static void initialise(void *platform)
{
    struct sigaction on_interrupt, on_fault;
    stack_t stack;
    sigaction(SIGINT, NULL, &on_interrupt);
    sigaction(SIGSEGV, NULL, &on_fault);
    sigaltstack(NULL, &stack);

    g_auto(GStrv) arguments = arguments_for(platform);
    int count = (int)g_strv_length(arguments);
    g_autofree char **shuffled = g_memdup2(arguments, (count + 1) * sizeof(char *));
    simgrid.simgrid_init(&count, shuffled);

    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGSEGV, &on_fault, NULL);
    sigaltstack(&stack, NULL);
}

static int compare_hosts(const void *a, const void *b)
{
    return strverscmp(simgrid.sg_host_get_name(*(const sg_host_t *)a),
                      simgrid.sg_host_get_name(*(const sg_host_t *)b));
}

/* SimGrid reads only from a path, and this one leaves nothing behind. */
#define PLATFORM_PATH "/proc/self/fd/%d"

/* Leaves no hosts, and errno set, if the text cannot be passed. */
static void load(void *data)
{
    const struct engine_platform *platform = data;
    int file = memfd_create("platform", MFD_CLOEXEC);
    if (file < 0 || dprintf(file, "%s", platform->xml) < 0)
        return;
    g_autofree char *path = g_strdup_printf(PLATFORM_PATH, file);
    simgrid.simgrid_load_platform(path);
    close(file);
    /* Floyd and Dijkstra zones work out their routes only when the first run starts. */
    simgrid.simgrid_run_until(0);
    host_count = (int)simgrid.sg_host_count();
    hosts = simgrid.sg_host_list();
    qsort(hosts, host_count, sizeof(sg_host_t), compare_hosts);
}

static bool refuse_platform(const struct engine_platform *platform, int line, const char *what,
                            GError **error)
{
    /* The child has only its standard streams open, so its file is the next. */
    g_autofree char *path = g_strdup_printf(PLATFORM_PATH, STDERR_FILENO + 1);
    g_autoptr(GString) complaint = g_string_new(probe.complaint);
    g_string_replace(complaint, path, platform->name, 0);
    return refuse_at(error, platform->name, MAX(line, 1), "SimGrid cannot load this %s: %s", what,
                     complaint->str);
}

static void send_something(void *data)
{
    engine_transfer(0, 1, 1000);
}

static void try_flow(void *data)
{
    engine_wake(engine_actor_new(0, send_something, NULL));
    engine_run();
}

/* SimGrid looks at some settings only when it times a flow. */
static bool can_time_flows(void)
{
    struct route_batch first = {.from_host = 0, .first_host = 1, .count = 1};
    return host_count < 2 || !engine_routes(&first) || first.routes[0].latency == VTIME_NEVER ||
           probe_call(&probe, try_flow, &first, 0);
}

bool engine_start(const struct engine_platform *given, GError **error)
{
    g_assert(hosts == NULL);
    if (!open_library(error))
        return false;
    struct engine_platform platform = *given;
    trusted = platform.trusted;
    acknowledges = platform.acknowledges;
    if (platform.settings_line && !probe_call(&probe, initialise, &platform, sizeof platform))
        return refuse_platform(&platform, platform.settings_line, "<config>", error);
    initialise(&platform);
    on_exit(skip_destructors, NULL);
    if (!trusted && !probe_call(&probe, load, &platform, sizeof platform))
        return refuse_platform(&platform, probe.last_position, "platform", error);
    load(&platform);
    if (host_count == 0)
        return refuse(error, "cannot pass %s to SimGrid: %s", platform.name, g_strerror(errno));
    if (platform.settings_line && acknowledges && !can_time_flows())
        return refuse_platform(&platform, platform.settings_line, "<config>", error);
    signals = simgrid.sg_sem_init(0);
    return true;
}

void engine_stop(void)
{
    probe_stop(&probe);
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

static struct route route_between(sg_host_t from, sg_host_t to)
{
    if (acknowledges && !trusted)
        simgrid.sg_host_get_route_latency(to, from);
    double seconds = simgrid.sg_host_get_route_latency(from, to);
    double bandwidth = simgrid.sg_host_get_route_bandwidth(from, to); /* negative without links */
    /* Between the hosts of a Vivaldi zone there is a distance, but no link. */
    if (!(bandwidth > 0 || (bandwidth < 0 && seconds > 0)))
        return (struct route){VTIME_NEVER};
    return (struct route){llround(fmin(fmax(seconds, 0), LONGEST_LATENCY_S) * VTIME_SECOND),
                          fmax(VTIME_SECOND / bandwidth, 0)};
}

static void ask_routes(void *data)
{
    struct route_batch *batch = data;
    for (int i = 0; i < batch->count; i++)
        batch->routes[i] = route_between(hosts[batch->from_host], hosts[batch->first_host + i]);
}

bool engine_routes(struct route_batch *batch)
{
    if (trusted)
        ask_routes(batch);
    return trusted || probe_call(&probe, ask_routes, batch, sizeof *batch);
}

/* AddressSanitizer cannot follow a change of stack that it is not told of. */
static void note_stack(void)
{
#ifdef __SANITIZE_ADDRESS__
    static const void *main_bottom;
    static size_t main_bytes;
    const struct actor *self = simgrid.sg_actor_self_get_data();
    if (!self && !main_bottom)
        return;
    void *fake_stack;
    __sanitizer_start_switch_fiber(&fake_stack,
                                   self ? self->stack_top - (STACK_KIB << 10) : main_bottom,
                                   self ? STACK_KIB << 10 : main_bytes);
    bool is_first = !main_bottom;
    __sanitizer_finish_switch_fiber(fake_stack, is_first ? &main_bottom : NULL,
                                    is_first ? &main_bytes : NULL);
#endif
}

/* Stacks all start at the same place in a page. Left so, the frames that each hand-over touches
 * would compete for a few cache sets. */
enum { STACK_OFFSET_STEP = 320, STACK_OFFSETS = 12 };

static void actor_main(int argc, char **argv)
{
    static unsigned started;
    volatile char padding[started++ % STACK_OFFSETS * STACK_OFFSET_STEP + 1];
    padding[0] = 0;
    (void)padding[0];

    struct actor *self = simgrid.sg_actor_self_get_data();
    self->stack_top = __builtin_frame_address(0);
    for (;;) {
        /* Unlike a semaphore, this allocates nothing. */
        self->suspended = !self->woken;
        if (self->suspended)
            simgrid.sg_actor_suspend(self->handle);
        self->woken = false;
        note_stack();
        self->body(self->data);
        busy_actors--;
    }
}

struct actor *engine_actor_new(int host, void (*body)(void *data), void *data)
{
    struct actor *actor = g_new(struct actor, 1);
    *actor = (struct actor){simgrid.sg_actor_init("rank", hosts[host]), body, data};
    simgrid.sg_actor_set_data(actor->handle, actor);
    simgrid.sg_actor_start_(actor->handle, actor_main, 0, NULL);
    return actor;
}

void engine_wake(struct actor *actor)
{
    busy_actors++;
    actor->woken = true;
    /* SimGrid serves calls in the order of their making, so none overtakes the suspension. */
    if (actor->suspended) {
        actor->suspended = false;
        simgrid.sg_actor_resume(actor->handle);
    }
    note_stack();
}

/* Without a date to stop at, SimGrid would take the idle actors for a deadlock, and kill them. */
void engine_run(void)
{
    for (int doublings = 0; busy_actors > 0; doublings++)
        simgrid.simgrid_run_until(engine_seconds() + (exp2(doublings) - 1) / 1024);
    note_stack();
}

double engine_seconds(void)
{
    return simgrid.simgrid_get_clock();
}

bool engine_await_signal(double seconds)
{
    bool timed_out = simgrid.sg_sem_acquire_timeout(signals, seconds);
    note_stack();
    return !timed_out;
}

void engine_signal(void)
{
    simgrid.sg_sem_release(signals);
}

/* SimGrid 3.32 lists all transfers between bare hosts, and goes through the list at the end of
 * each. One between two actors costs more steps, but is not listed. */
enum { SHORT_LIST = 128, RECEIVER_LIMIT = 4096 };

static struct {
    int listed;
    struct receiver all[RECEIVER_LIMIT], *idle[RECEIVER_LIMIT];
    int count, idle_count;
} receivers;

static void receiver_main(int argc, char **argv)
{
    const struct receiver *self = simgrid.sg_actor_self_get_data();
    for (;;)
        simgrid.sg_mailbox_get(self->mailbox);
}

/* NULL if there are too many. */
static struct receiver *take_receiver(void)
{
    if (receivers.idle_count > 0)
        return receivers.idle[--receivers.idle_count];
    if (receivers.count == RECEIVER_LIMIT)
        return NULL;
    struct receiver *receiver = &receivers.all[receivers.count++];
    receiver->mailbox = simgrid.sg_mailbox_by_name(DECIMAL(receiver - receivers.all));
    receiver->handle = simgrid.sg_actor_init("receiver", hosts[0]);
    simgrid.sg_actor_set_data(receiver->handle, receiver);
    simgrid.sg_actor_start_(receiver->handle, receiver_main, 0, NULL);
    return receiver;
}

void engine_transfer(int from_host, int to_host, int64_t bytes)
{
    struct receiver *receiver = receivers.listed < SHORT_LIST ? NULL : take_receiver();
    if (!receiver) {
        receivers.listed++;
        simgrid.sg_host_sendto(hosts[from_host], hosts[to_host], (double)bytes);
        receivers.listed--;
        return;
    }
    const struct actor *self = simgrid.sg_actor_self_get_data();
    simgrid.sg_actor_set_host(self->handle, hosts[from_host]);
    simgrid.sg_actor_set_host(receiver->handle, hosts[to_host]);
    simgrid.sg_mailbox_put(receiver->mailbox, receiver, bytes);
    receivers.idle[receivers.idle_count++] = receiver;
}
