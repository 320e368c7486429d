#include "core/sim/launcher.h"

#include "core/files/files.h"
#include "core/sim/command.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { PATIENCE_MS = 10 };

struct child {
    struct event_source exit; /* a pidfd, unless the fork server watches it */
    struct launcher *launcher;
    int process;
    pid_t pid; /* 0 until the fork server has said */
    bool doomed, ended;
    bool rests; /* it has ended for the run, but lives */
    int status;
};

enum server_state { SERVER_UNTRIED, SERVER_STARTING, SERVER_READY, SERVER_UNUSABLE };

struct launcher {
    const struct program *program;
    struct events *events;
    const char *channel_path;
    GPtrArray *children;
    GHashTable *forked; /* living children by pid */
    GHashTable *kept;   /* children that rest between runs, by process */
    GArray *casualties;
    int living;
    char *failure;

    enum server_state server_state;
    struct event_source server;
    pid_t server_pid;
};

struct launcher *launcher_new(const struct program *program, struct events *events,
                              const char *channel_path)
{
    struct launcher *launcher = g_new0(struct launcher, 1);
    launcher->program = program;
    launcher->events = events;
    launcher->channel_path = channel_path;
    launcher->children = g_ptr_array_new_with_free_func(g_free);
    launcher->forked = g_hash_table_new(NULL, NULL);
    launcher->kept = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    launcher->casualties = g_array_new(false, false, sizeof(int));
    launcher->server_state = program->forkable ? SERVER_UNTRIED : SERVER_UNUSABLE;
    launcher->server.descriptor = -1;
    return launcher;
}

static void stop_server(struct launcher *launcher)
{
    events_drop(launcher->events, &launcher->server);
    if (launcher->server_pid > 0) {
        kill(launcher->server_pid, SIGKILL);
        waitpid(launcher->server_pid, NULL, 0);
    }
    launcher->server_pid = 0;
    launcher->server_state = SERVER_UNUSABLE;
}

static void end_kept(struct launcher *launcher)
{
    g_autoptr(GList) kept = g_hash_table_get_values(launcher->kept);
    for (GList *link = kept; link; link = link->next) {
        const struct child *child = link->data;
        if (child->rests && launcher->server_state == SERVER_READY)
            kill(child->pid, SIGKILL);
    }
    while (g_hash_table_size(launcher->forked) > 0)
        events_serve(launcher->events, PATIENCE_MS);
    g_hash_table_unref(launcher->kept);
}

void launcher_free(struct launcher *launcher)
{
    end_kept(launcher);
    stop_server(launcher);
    g_ptr_array_unref(launcher->children);
    g_hash_table_unref(launcher->forked);
    g_array_unref(launcher->casualties);
    g_free(launcher->failure);
    g_free(launcher);
}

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

static void take_notice(struct launcher *launcher, struct fork_notice notice)
{
    bool names_child = (guint)notice.process < launcher->children->len;
    struct child *child = names_child ? child_of(launcher, notice.process) : NULL;
    if (notice.event == FORK_READY) {
        launcher->server_state = SERVER_READY;
    } else if (notice.event == FORK_STARTED && child) {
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

static void hear_server(struct event_source *source)
{
    struct launcher *launcher = CONTAINER_OF(source, struct launcher, server);
    struct fork_notice notice;
    ssize_t got;
    while ((got = recv(source->descriptor, &notice, sizeof notice, MSG_DONTWAIT)) > 0)
        take_notice(launcher, notice);
    if (got < 0 && errno == EAGAIN)
        return;

    /* The server is gone, and its ranks have died with it. */
    stop_server(launcher);
    g_hash_table_remove_all(launcher->forked);
    for (guint i = 0; i < launcher->children->len; i++) {
        struct child *child = child_of(launcher, (int)i);
        if (!child->ended && child->exit.descriptor < 0) {
            fail(launcher, "the process that starts the ranks was killed", ECHILD);
            note_end(child, SIGKILL);
        }
    }
}

/* If the copy cannot serve, for whatever reason, each rank is started by itself and shows why. */
static void start_server(struct launcher *launcher)
{
    int sockets[2];
    launcher->server_state = SERVER_UNUSABLE;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return;
    launcher->server = (struct event_source){sockets[0], hear_server};
    launcher->server_pid =
        command_start_server(launcher->program, launcher->channel_path, sockets[1]);
    close(sockets[1]);
    if (launcher->server_pid > 0 && events_add(launcher->events, &launcher->server))
        launcher->server_state = SERVER_STARTING;
    while (launcher->server_state == SERVER_STARTING && !simulation_interruption())
        events_serve(launcher->events, PATIENCE_MS);
    if (launcher->server_state != SERVER_READY)
        stop_server(launcher);
}

static bool request_fork(struct launcher *launcher, const struct launch *launch, int process)
{
    struct fork_request request = {
        .lane = launch->lane, .process = process, .stays = launch->stays};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof launch->streams)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&request, sizeof request},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    *CMSG_FIRSTHDR(&message) = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof launch->streams),
                                                .cmsg_level = SOL_SOCKET,
                                                .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), launch->streams, sizeof launch->streams);

    while (sendmsg(launcher->server.descriptor, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
        if (errno != EAGAIN && errno != ETOOMANYREFS)
            return false;
        events_serve(launcher->events, PATIENCE_MS);
    }
    return true;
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

static bool execute(struct child *child, const struct launch *launch, GError **error)
{
    struct launcher *launcher = child->launcher;
    child->pid = command_start_rank(launcher->program, launcher->channel_path, launch, error);
    if (child->pid <= 0)
        return false;
    child->exit = (struct event_source){pidfd_open(child->pid, 0), hear_exit};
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

bool launcher_start(struct launcher *launcher, const struct launch *launch, GError **error)
{
    bool forks = !launch->argv && !launch->wrapper;
    if (forks && launcher->server_state == SERVER_UNTRIED)
        start_server(launcher);

    struct child *child = add_child(launcher);
    forks = forks && launcher->server_state == SERVER_READY &&
            request_fork(launcher, launch, child->process);
    if (!forks && !execute(child, launch, error))
        return false;
    child->ended = false;
    launcher->living++;
    return true;
}

void launcher_rest(struct launcher *launcher, int process)
{
    struct child *child = child_of(launcher, process);
    while (child->pid == 0 && !child->ended)
        events_serve(launcher->events, PATIENCE_MS);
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
        !child->rests || launcher->server_state != SERVER_READY)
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
        events_serve(launcher->events, PATIENCE_MS);
    for (guint i = 0; i < launcher->children->len; i++)
        if (child_of(launcher, (int)i)->rests)
            g_hash_table_insert(launcher->kept, GUINT_TO_POINTER(i),
                                g_steal_pointer(&launcher->children->pdata[i]));
    g_ptr_array_set_size(launcher->children, 0);
    g_array_set_size(launcher->casualties, 0);
}
