#include "core/runtime/launch/exec.h"

#include "core/runtime/launch/inherited.h"
#include "core/runtime/launch/resources.h"
#include "core/wire/rank_variables.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>

/* Each applies unless the user has set it. */
static const char *const default_variables[][2] = {
    /* Set either way, since the size of the environment moves the stack. */
    {CONFINING_VARIABLE, "0"},
    {"PYTHONUNBUFFERED", "1"},
    {"OPENBLAS_NUM_THREADS", "1"},
    {"MKL_NUM_THREADS", "1"},
    {"BLIS_NUM_THREADS", "1"},
    {"OMP_WAIT_POLICY", "passive"},
    /* LLVM's other locks spin, and so hide a deadlock. */
    {"KMP_LOCK_KIND", "futex"},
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
                              uint64_t lane, const struct identity *identity)
{
    GStrv environment = g_environ_unsetenv(g_get_environ(), FORKING_VARIABLE);
    for (size_t i = 0; i < COUNT_OF(default_variables); i++)
        environment =
            g_environ_setenv(environment, default_variables[i][0], default_variables[i][1], false);
    environment =
        g_environ_setenv(environment, "PYTHONHASHSEED", DECIMAL(program->hash_seed), false);
    environment = g_environ_setenv(environment, "OMP_NUM_THREADS",
                                   program->has_teams_of_one ? "1" : "2", false);
    /* Under any other wait policy, libgomp would spin while the thread that it waits for is parked.
     */
    environment = program->has_system_threads
                      ? g_environ_setenv(environment, SYSTEM_THREADS_VARIABLE, "1", true)
                      : g_environ_setenv(environment, "GOMP_SPINCOUNT", "0", true);
    environment = add_variables(environment, program->environment);
    for (size_t i = 0; i < COUNT_OF(rank_variables); i++)
        environment =
            g_environ_setenv(environment, rank_variables[i].name,
                             DECIMAL(rank_variable_value(&rank_variables[i], identity)), true);
    /* The fixed width keeps the stack, which lies below the environment, at one address. */
    g_autofree char *channel = g_strdup_printf("%s %0*" G_GUINT64_FORMAT, channel_path,
                                               40 - (int)strlen(channel_path), lane);
    return g_environ_setenv(environment, CHANNEL_VARIABLE, channel, true);
}

struct start {
    char **argv, **environment;
    const char *directory;
    const int *streams;
    int socket, socket_number; /* -1 for none; and the number that it gets */
    bool in_foreground;
    int niceness;
    pid_t simulator;
    struct supervisor *supervisor;
};

/* The simulator needs time in proportion to the ranks. With no more weight than one of them, it
 * would wait for a round of them all after each time slice. 3 steps halve a weight. */
static int niceness_for(int ranks)
{
    enum { EQUAL_RANKS = 128, STEPS_PER_DOUBLING = 3 };
    return ranks <= EQUAL_RANKS ? 0 : STEPS_PER_DOUBLING * (int)g_bit_storage(ranks / EQUAL_RANKS);
}

bool runtime_addresses_vary(void)
{
    int own = personality(0xffffffff);
    if (own != -1 && personality((unsigned long)own | ADDR_NO_RANDOMIZE) != -1)
        return personality((unsigned long)own) == -1;
    g_autofree char *level = NULL;
    return !g_file_get_contents("/proc/sys/kernel/randomize_va_space", &level, NULL, NULL) ||
           *level != '0';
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
    if (start->supervisor && !supervisor_enrol(start->supervisor))
        _exit(1);
    resources_restore();
    if (!start->in_foreground)
        rank_leave_terminal();
}

/* The first number from `number` on that is not inherited. */
static int free_number(int number)
{
    const GArray *inherited = inherited_numbers();
    for (guint i = 0; i < inherited->len; i++)
        number += g_array_index(inherited, int, i) == number;
    return number;
}

static pid_t spawn(const struct command_base *base, struct start start, GError **error)
{
    start.niceness = niceness_for(base->ranks);
    start.simulator = getpid();
    start.supervisor = base->supervisor;
    g_autoptr(GArray) sources = g_array_copy((GArray *)inherited_numbers());
    g_autoptr(GArray) targets = g_array_copy(sources);
    for (guint i = 0; i < sources->len; i++)
        g_array_index(sources, int, i) = g_array_index(base->inherited, int, i);
    if (start.socket >= 0) {
        g_array_append_val(sources, start.socket);
        g_array_append_val(targets, start.socket_number);
    }
    /* GLib closes a source that is already its own target, so it is given copies. */
    int copies[FORK_STREAMS];
    for (int i = 0; i < FORK_STREAMS; i++)
        copies[i] = fcntl(start.streams[i], F_DUPFD_CLOEXEC, free_number(FORK_STREAMS) + 1);
    const char *named = start.directory ? start.directory : base->program->directory;
    g_autofree char *directory =
        base->supervisor ? supervisor_locate(base->supervisor, named) : g_strdup(named);
    GPid pid = 0;
    g_spawn_async_with_pipes_and_fds(
        directory, (const char *const *)start.argv, (const char *const *)start.environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, prepare_child, &start, copies[0],
        copies[1], copies[2], (int *)sources->data, (int *)targets->data, sources->len, &pid, NULL,
        NULL, NULL, error);
    for (int i = 0; i < FORK_STREAMS; i++)
        close(copies[i]);
    return pid;
}

pid_t command_start_rank(const struct command_base *base, const struct process_launch *launch,
                         GError **error)
{
    const struct program *program = base->program;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (launch->wrapper)
        g_strv_builder_addv(builder, (const char **)launch->wrapper);
    g_strv_builder_addv(builder, (const char **)(launch->argv ? launch->argv : program->argv));
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment =
        make_environment(program, base->channel_path, launch->lane, launch->identity);
    if (launch->argv && program->environment_of_spawned) {
        g_auto(GStrv) added = program->environment_of_spawned(launch->argv[0]);
        environment = add_variables(environment, added);
    }
    return spawn(base,
                 (struct start){argv, environment, launch->directory, launch->streams,
                                .socket = launch->needs_spare ? launch->streams[FORK_SPARE] : -1,
                                .socket_number = free_number(FIRST_SPARE_DESCRIPTOR),
                                .in_foreground = launch->wrapper != NULL},
                 error);
}

pid_t command_start_server(const struct command_base *base, int socket)
{
    enum { MOST = WORLD_PROCESS_LIMIT };
    const struct identity widest = {
        .rank = MOST, .job_size = MOST, .local_rank = MOST, .local_size = MOST};
    g_auto(GStrv) environment =
        g_environ_setenv(make_environment(base->program, base->channel_path, 0, &widest),
                         FORKING_VARIABLE, DECIMAL(free_number(FORK_STREAMS)), true);
    /* gfortran's library notes which files its units are before the fork. Were they /dev/null, it
     * would take a rank's opening of that as done already. */
    int empty[2];
    if (pipe2(empty, O_CLOEXEC) != 0)
        return 0;
    close(empty[1]);
    int nothing = open("/dev/zero", O_WRONLY | O_CLOEXEC);
    /* It stays in our process group, so that rank 0 can inherit the terminal. */
    pid_t pid =
        spawn(base,
              (struct start){(char **)base->program->argv, environment,
                             .streams = (const int[]){empty[0], nothing, nothing}, .socket = socket,
                             .socket_number = free_number(FORK_STREAMS), .in_foreground = true},
              NULL);
    close(empty[0]);
    close(nothing);
    return pid;
}
