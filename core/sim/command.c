#include "core/sim/command.h"

#include "core/sim/resources.h"
#include "core/wire/channel.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>

enum { SERVER_SOCKET = 3 };

/* Each applies unless the user has set it. */
static const char *const default_variables[][2] = {
    {"PYTHONHASHSEED", "0"},
    {"PYTHONUNBUFFERED", "1"},
    {"OMP_NUM_THREADS", "1"},
    {"OPENBLAS_NUM_THREADS", "1"},
    {"MKL_NUM_THREADS", "1"},
    {"BLIS_NUM_THREADS", "1"},
    {"OMP_WAIT_POLICY", "passive"},
    {"GFORTRAN_UNBUFFERED_PRECONNECTED", "y"},
    /* Debian's h5py takes its serial build unless it has this or knows the launcher. */
    {"H5PY_ALWAYS_USE_MPI", "1"},
};

static GStrv add_variables(GStrv environment, char *const *added)
{
    for (; added && *added; added++) {
        g_auto(GStrv) parts = g_strsplit(*added, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    return environment;
}

static GStrv make_environment(const struct program *program, const char *channel_path,
                              uint64_t lane, int rank)
{
    GStrv environment = g_environ_unsetenv(g_get_environ(), FORKING_VARIABLE);
    for (size_t i = 0; i < COUNT_OF(default_variables); i++)
        environment =
            g_environ_setenv(environment, default_variables[i][0], default_variables[i][1], false);
    environment = add_variables(environment, program->environment);
    environment = g_environ_setenv(environment, RANK_VARIABLE, DECIMAL(rank), true);
    /* The fixed width keeps the stack, which lies below the environment, at one address. */
    g_autofree char *channel = g_strdup_printf("%s %0*" G_GUINT64_FORMAT, channel_path,
                                               40 - (int)strlen(channel_path), lane);
    return g_environ_setenv(environment, CHANNEL_VARIABLE, channel, true);
}

struct start {
    char **argv, **environment;
    const char *directory;
    const int *streams;
    int socket; /* or -1 */
    bool in_foreground;
    int niceness;
    pid_t simulator;
};

/* The simulator needs time in proportion to the ranks. With no more weight than one of them, it
 * would wait for a round of them all after each time slice. 3 steps halve a weight. */
static int niceness_for(int ranks)
{
    enum { EQUAL_RANKS = 128, STEPS_PER_DOUBLING = 3 };
    return ranks <= EQUAL_RANKS ? 0 : STEPS_PER_DOUBLING * (int)g_bit_storage(ranks / EQUAL_RANKS);
}

/* Runs between fork and exec. */
static void prepare_child(void *data)
{
    const struct start *start = data;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != start->simulator)
        _exit(1);
    personality((unsigned long)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + start->niceness);
    resources_restore();
    if (!start->in_foreground)
        rank_leave_terminal();
}

static pid_t spawn(const struct command_base *base, struct start start, GError **error)
{
    static const int socket_target = SERVER_SOCKET;
    start.niceness = niceness_for(base->ranks);
    start.simulator = getpid();
    /* GLib closes a source that is already its own target, so it is given copies. */
    int copies[FORK_STREAMS];
    for (int i = 0; i < FORK_STREAMS; i++)
        copies[i] = fcntl(start.streams[i], F_DUPFD_CLOEXEC, SERVER_SOCKET + 1);
    GPid pid = 0;
    g_spawn_async_with_pipes_and_fds(
        start.directory ? start.directory : base->program->directory,
        (const char *const *)start.argv, (const char *const *)start.environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, prepare_child, &start, copies[0],
        copies[1], copies[2], &start.socket, &socket_target, start.socket >= 0 ? 1 : 0, &pid, NULL,
        NULL, NULL, error);
    for (int i = 0; i < FORK_STREAMS; i++)
        close(copies[i]);
    return pid;
}

pid_t command_start_rank(const struct command_base *base, const struct launch *launch,
                         GError **error)
{
    const struct program *program = base->program;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (launch->wrapper)
        g_strv_builder_addv(builder, (const char **)launch->wrapper);
    g_strv_builder_addv(builder, (const char **)(launch->argv ? launch->argv : program->argv));
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment =
        make_environment(program, base->channel_path, launch->lane, launch->rank);
    if (launch->argv && program->environment_of_spawned) {
        g_auto(GStrv) added = program->environment_of_spawned(launch->argv[0]);
        environment = add_variables(environment, added);
    }
    return spawn(base,
                 (struct start){argv, environment, launch->directory, launch->streams, .socket = -1,
                                .in_foreground = launch->wrapper != NULL},
                 error);
}

pid_t command_start_server(const struct command_base *base, int socket)
{
    g_auto(GStrv) environment = g_environ_setenv(
        make_environment(base->program, base->channel_path, 0, WORLD_PROCESS_LIMIT),
        FORKING_VARIABLE, DECIMAL(SERVER_SOCKET), true);
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    /* It stays in our process group, so that rank 0 can inherit the terminal. */
    pid_t pid = spawn(base,
                      (struct start){(char **)base->program->argv, environment,
                                     .streams = (const int[]){nothing, nothing, nothing},
                                     .socket = socket, .in_foreground = true},
                      NULL);
    close(nothing);
    return pid;
}
