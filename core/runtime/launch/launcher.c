#include "core/runtime/launch/launcher.h"

#include "core/runtime/launch/exec.h"
#include "core/runtime/launch/fork_server.h"
#include "core/system/files.h"
#include "core/system/helper.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Servers fork side by side, and the kernel searches a server's children at each of their ends. */
enum { RANKS_PER_SERVER = 256 };

struct child {
    struct event_source exit; /* a pidfd, unless the fork server watches it */
    struct launcher *launcher;
    struct fork_server *server; /* or NULL */
    int process;
    pid_t pid; /* 0 until the fork server has said */
    bool doomed, ended;
    bool rests; /* it has ended for the run, but lives */
    int status;
};

struct launcher {
    struct command_base base;
    struct events *events;
    GPtrArray *children;
    GHashTable *forked; /* living children by pid */
    GHashTable *kept;   /* children that rest between runs, by process */
    GArray *casualties;
    int living;
    char *failure;
    struct fork_server *servers;
    int server_count;
};

static struct child *child_of(const struct launcher *launcher, int process)
{
    return g_ptr_array_index(launcher->children, process);
}

static void note_end(struct child *child, int status)
{
    if (child->rests) {
        child->rests = false;
        return;
    }
    child->ended = true;
    child->status = status;
    child->launcher->living--;
    if (WIFSIGNALED(status))
        g_array_append_val(child->launcher->casualties, child->process);
    /* Whatever it has left running goes with it. */
    if (child->pid > 0)
        kill(-child->pid, SIGKILL);
}

static void fail(struct launcher *launcher, const char *what, int error)
{
    if (!launcher->failure)
        launcher->failure = g_strdup_printf("%s: %s", what, g_strerror(error));
}

static void take_notice(struct fork_server *server, struct fork_notice notice)
{
    struct launcher *launcher = server->owner;
    bool names_child = (guint)notice.process < launcher->children->len;
    struct child *child = names_child ? child_of(launcher, notice.process) : NULL;
    if (notice.event == FORK_STARTED && child) {
        child->pid = notice.pid;
        g_hash_table_insert(launcher->forked, GINT_TO_POINTER(notice.pid), child);
        if (child->doomed)
            launcher_kill(launcher, child->process);
    } else if (notice.event == FORK_FAILED && child) {
        fail(launcher, "cannot start a rank (see `ulimit -u` and kernel.pid_max)", notice.status);
        note_end(child, 0);
    } else if (notice.event == FORK_ENDED &&
               g_hash_table_steal_extended(launcher->forked, GINT_TO_POINTER(notice.pid), NULL,
                                           (void **)&child)) {
        note_end(child, notice.status);
    }
}

static gboolean is_of_server(void *pid, void *value, void *server)
{
    return ((const struct child *)value)->server == server;
}

static void lose_server(struct fork_server *server)
{
    struct launcher *launcher = server->owner;
    g_hash_table_foreach_remove(launcher->forked, is_of_server, server);
    for (guint i = 0; i < launcher->children->len; i++) {
        struct child *child = child_of(launcher, (int)i);
        if (!child->ended && child->server == server) {
            fail(launcher, "the process that starts the ranks was killed", ECHILD);
            note_end(child, SIGKILL);
        }
    }
}

struct fork_server launcher_new_server(struct launcher *launcher)
{
    return (struct fork_server){launcher->events, launcher, take_notice, lose_server};
}

struct launcher *launcher_new(struct command_base base, struct events *events)
{
    struct launcher *launcher = g_new0(struct launcher, 1);
    launcher->base = base;
    launcher->events = events;
    launcher->children = g_ptr_array_new_with_free_func(g_free);
    launcher->forked = g_hash_table_new(NULL, NULL);
    launcher->kept = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    launcher->casualties = g_array_new(false, false, sizeof(int));
    launcher->server_count = (base.ranks - 1) / RANKS_PER_SERVER + 1;
    launcher->servers = g_new(struct fork_server, launcher->server_count);
    for (int i = 0; i < launcher->server_count; i++)
        launcher->servers[i] = launcher_new_server(launcher);
    return launcher;
}

static bool is_resumable(const struct child *child)
{
    return child->rests && child->server->state == SERVER_READY;
}

static void end_kept(struct launcher *launcher)
{
    g_autoptr(GList) kept = g_hash_table_get_values(launcher->kept);
    for (GList *link = kept; link; link = link->next) {
        const struct child *child = link->data;
        if (is_resumable(child))
            kill(child->pid, SIGKILL);
    }
    while (g_hash_table_size(launcher->forked) > 0)
        events_await(launcher->events);
    g_hash_table_unref(launcher->kept);
}

void launcher_free(struct launcher *launcher)
{
    end_kept(launcher);
    for (int i = 0; i < launcher->server_count; i++)
        fork_server_stop(&launcher->servers[i]);
    g_free(launcher->servers);
    g_ptr_array_unref(launcher->children);
    g_hash_table_unref(launcher->forked);
    g_array_unref(launcher->casualties);
    g_free(launcher->failure);
    g_free(launcher);
}

static void hear_exit(struct event_source *source)
{
    struct child *child = CONTAINER_OF(source, struct child, exit);
    int status;
    if (waitpid(child->pid, &status, WNOHANG) != child->pid)
        return;
    events_drop(child->launcher->events, source);
    note_end(child, status);
}

struct exit_watcher {
    pid_t pid;
    int socket;
};

static void *await_exit(void *data)
{
    g_autofree struct exit_watcher *watcher = data;
    siginfo_t news;
    waitid(P_PID, (id_t)watcher->pid, &news, WEXITED | WNOWAIT);
    /* Not just closed, since a fork may hold a copy. */
    helper_send(watcher->socket, "", 1);
    close(watcher->socket);
    return NULL;
}

/* A descriptor that becomes readable at the child's end, or -1. Linux before 5.3 has no pidfd, and
 * a container may deny it. */
static int open_exit_descriptor(pid_t pid)
{
    int ends[2] = {(int)syscall(SYS_pidfd_open, pid, 0)};
    if (ends[0] >= 0 || errno == EMFILE ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return ends[0];
    struct exit_watcher watcher = {pid, ends[1]};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    g_thread_unref(g_thread_new("exit", await_exit, g_memdup2(&watcher, sizeof watcher)));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ends[0];
}

static bool execute(struct child *child, const struct process_launch *launch, GError **error)
{
    struct launcher *launcher = child->launcher;
    child->pid = command_start_rank(&launcher->base, launch, error);
    if (child->pid <= 0)
        return false;
    child->exit = (struct event_source){open_exit_descriptor(child->pid), hear_exit};
    if (child->exit.descriptor >= 0 && events_add(launcher->events, &child->exit))
        return true;
    refuse(error, "cannot watch a rank: %s (see `ulimit -n`)", g_strerror(errno));
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    return false;
}

/* It counts as ended until it is started. */
static struct child *add_child(struct launcher *launcher)
{
    struct child *child = g_new0(struct child, 1);
    *child = (struct child){.exit.descriptor = -1,
                            .launcher = launcher,
                            .process = (int)launcher->children->len,
                            .ended = true};
    g_ptr_array_add(launcher->children, child);
    return child;
}

void launcher_skip(struct launcher *launcher)
{
    add_child(launcher);
}

void launcher_start_servers(struct launcher *launcher)
{
    for (int i = 0; launcher->base.program->forkable && i < launcher->server_count; i++)
        fork_server_start(&launcher->servers[i], &launcher->base);
}

static bool request_fork(struct child *child, struct fork_server *server,
                         const struct process_launch *launch)
{
    struct fork_request request = {launch->lane, child->process, launch->stays};
    child->server = fork_server_request(server, request, launch->streams) ? server : NULL;
    return child->server != NULL;
}

static bool note_start(struct child *child, bool started)
{
    child->ended = !started;
    child->launcher->living += started;
    return started;
}

bool launcher_start(struct launcher *launcher, const struct process_launch *launch, GError **error)
{
    struct child *child = add_child(launcher);
    struct fork_server *server = &launcher->servers[child->process % launcher->server_count];
    bool may_fork = launcher->base.program->forkable && !launch->argv && !launch->wrapper;
    if (may_fork)
        launcher_start_servers(launcher);
    /* If no server can fork it, it is started by itself, and shows why. */
    return note_start(child, (may_fork && request_fork(child, server, launch)) ||
                                 execute(child, launch, error));
}

bool launcher_fork_from(struct launcher *launcher, struct fork_server *server,
                        const struct process_launch *launch)
{
    struct child *child = add_child(launcher);
    return note_start(child, request_fork(child, server, launch));
}

int launcher_await_pid(struct launcher *launcher, int process)
{
    const struct child *child = child_of(launcher, process);
    while (child->pid == 0 && !child->ended)
        events_await(launcher->events);
    return launcher_pid(launcher, process);
}

void launcher_rest(struct launcher *launcher, int process)
{
    struct child *child = child_of(launcher, process);
    launcher_await_pid(launcher, process);
    if (child->ended || child->doomed)
        return;
    child->ended = child->rests = true;
    launcher->living--;
}

bool launcher_resume(struct launcher *launcher)
{
    g_autofree struct child *child = NULL;
    if (!g_hash_table_steal_extended(launcher->kept, GUINT_TO_POINTER(launcher->children->len),
                                     NULL, (void **)&child) ||
        !is_resumable(child))
        return false;
    child->ended = child->rests = child->doomed = false;
    launcher->living++;
    g_ptr_array_add(launcher->children, g_steal_pointer(&child));
    return true;
}

bool launcher_has_ended(const struct launcher *launcher, int process, int *status)
{
    *status = child_of(launcher, process)->status;
    return child_of(launcher, process)->ended;
}

int launcher_backlog(const struct launcher *launcher)
{
    int backlog = 0;
    for (int i = 0; i < launcher->server_count; i++)
        backlog += launcher->servers[i].backlog;
    return backlog;
}

int launcher_pid(const struct launcher *launcher, int process)
{
    const struct child *child = child_of(launcher, process);
    return child->ended ? 0 : child->pid;
}

int launcher_casualty(const struct launcher *launcher, guint index)
{
    return index < launcher->casualties->len ? g_array_index(launcher->casualties, int, index) : -1;
}

const char *launcher_failure(const struct launcher *launcher)
{
    return launcher->failure;
}

void launcher_kill(struct launcher *launcher, int process)
{
    struct child *child = child_of(launcher, process);
    child->doomed = true;
    if (!child->ended && child->pid > 0)
        kill(child->pid, SIGKILL);
}

void launcher_end_run(struct launcher *launcher)
{
    for (guint i = 0; i < launcher->children->len; i++)
        launcher_kill(launcher, (int)i);
    while (launcher->living > 0)
        events_await(launcher->events);
    for (guint i = 0; i < launcher->children->len; i++)
        if (child_of(launcher, (int)i)->rests)
            g_hash_table_insert(launcher->kept, GUINT_TO_POINTER(i),
                                g_steal_pointer(&launcher->children->pdata[i]));
    g_ptr_array_set_size(launcher->children, 0);
    g_array_set_size(launcher->casualties, 0);
}
