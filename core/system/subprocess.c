#include "core/system/subprocess.h"

#include "core/system/files.h"
#include "core/system/helper.h"
#include "core/system/interruption.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINE, OUT, ERR, SOURCES };
enum { CHECK_MILLISECONDS = 50 };

static void take_output(struct pollfd *source, GString *text)
{
    char bytes[BUFSIZ];
    if (!source->revents)
        return;
    ssize_t count = read(source->fd, bytes, sizeof bytes);
    if (count > 0 && text->len < FILE_MEBIBYTE)
        g_string_append_len(text, bytes, count);
    if (count <= 0) {
        close(source->fd);
        source->fd = -1;
    }
}

static void stop_if_due(struct subprocess *subprocess, int line)
{
    if (subprocess->end != SUBPROCESS_ENDED)
        return;
    if (interruption_signal())
        subprocess->end = SUBPROCESS_INTERRUPTED;
    else if (subprocess->limit_seconds > 0 && subprocess->seconds > subprocess->limit_seconds)
        subprocess->end = SUBPROCESS_TIMED_OUT;
    else
        return;
    shutdown(line, SHUT_WR);
}

/* Until the keeper has spoken and the pipes are empty. */
static void attend(struct subprocess *subprocess, struct pollfd *sources)
{
    g_autoptr(GTimer) timer = g_timer_new();
    do {
        subprocess->seconds = g_timer_elapsed(timer, NULL);
        stop_if_due(subprocess, sources[LINE].fd);
        if (poll(sources, SOURCES, CHECK_MILLISECONDS) < 0)
            continue;
        take_output(&sources[OUT], subprocess->out);
        take_output(&sources[ERR], subprocess->err);
    } while (!sources[LINE].revents || sources[OUT].revents || sources[ERR].revents);

    if (read(sources[LINE].fd, &subprocess->status, sizeof subprocess->status) <= 0)
        subprocess->status = W_EXITCODE(0, SIGKILL); /* the keeper itself was */
    if (interruption_signal())
        subprocess->end = SUBPROCESS_INTERRUPTED;
}

static void insert_keeper(void *line)
{
    helper_insert_keeper(*(int *)line);
}

bool subprocess_run(struct subprocess *subprocess, GError **error)
{
    subprocess_clear(subprocess);
    subprocess->end = SUBPROCESS_ENDED;
    subprocess->out = g_string_new(NULL);
    subprocess->err = g_string_new(NULL);
    struct helper keeper;
    if (!helper_open(&keeper, SOCK_STREAM))
        return refuse(error, "cannot run %s: %s", subprocess->argv[0], g_strerror(errno));

    struct pollfd sources[SOURCES] = {{keeper.socket, POLLIN}, {-1, POLLIN}, {-1, POLLIN}};
    bool captures = subprocess->captures;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES;
    bool started = g_spawn_async_with_pipes_and_fds(
        subprocess->directory, subprocess->argv, (const char *const *)subprocess->environment,
        flags, insert_keeper, &keeper.its_socket,
        captures && !subprocess->input ? -1 : subprocess->input, -1, -1, NULL, NULL, 0, &keeper.pid,
        NULL, captures ? &sources[OUT].fd : NULL, captures ? &sources[ERR].fd : NULL, error);
    if (started) {
        close(keeper.its_socket);
        attend(subprocess, sources);
    }
    helper_stop(&keeper, 0);
    for (int i = OUT; i < SOURCES; i++)
        if (sources[i].fd >= 0)
            close(sources[i].fd);
    return started;
}

void subprocess_clear(struct subprocess *subprocess)
{
    if (subprocess->out) {
        g_string_free(g_steal_pointer(&subprocess->out), true);
        g_string_free(g_steal_pointer(&subprocess->err), true);
    }
}

bool subprocess_succeeded(const struct subprocess *subprocess)
{
    return subprocess->end == SUBPROCESS_ENDED && subprocess->status == 0;
}

char *subprocess_describe_end(const struct subprocess *subprocess)
{
    if (subprocess->end == SUBPROCESS_INTERRUPTED)
        return g_strdup("was interrupted");
    if (subprocess->end == SUBPROCESS_TIMED_OUT)
        return g_strdup_printf("did not end within %g s", subprocess->limit_seconds);
    if (WIFSIGNALED(subprocess->status))
        return g_strdup_printf("was killed by signal %d", WTERMSIG(subprocess->status));
    return g_strdup_printf("exited with status %d", WEXITSTATUS(subprocess->status));
}
