#include "models/simgrid/probe.h"

#include "core/common/base.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct probed_call {
    void (*function)(void *data); /* NULL in the answer if it did not return */
    int position, signal;
    _Alignas(max_align_t) char data[PROBE_DATA_BYTES];
};

/* The child's own. */
static const int *position;

static void report_failure(int signal)
{
    struct probed_call call = {.position = position ? *position : 0, .signal = signal};
    send(STDIN_FILENO, &call, sizeof call, MSG_NOSIGNAL);
    _exit(EXIT_FAILURE);
}

static void report_exit(void)
{
    report_failure(0);
}

static _Noreturn void serve(const struct probe *probe, int socket)
{
    position = probe->position;
    dup2(socket, STDIN_FILENO);
    dup2(probe->log, STDOUT_FILENO);
    dup2(probe->log, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    static const int faults[] = {SIGABRT, SIGSEGV, SIGFPE};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        signal(faults[i], report_failure);
    atexit(report_exit);
    signal(SIGINT, SIG_IGN); /* that is for the parent to hear */

    struct probed_call call;
    while (TEMP_FAILURE_RETRY(recv(STDIN_FILENO, &call, sizeof call, 0)) == sizeof call) {
        call.function(call.data);
        send(STDIN_FILENO, &call, sizeof call, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

static bool start(struct probe *probe)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(stdout);
    probe->parent = getpid();
    probe->socket = ends[0];
    probe->log = memfd_create("stderr", MFD_CLOEXEC);
    probe->child = probe->log >= 0 ? fork() : -1;
    if (probe->child == 0)
        serve(probe, ends[1]);
    close(ends[1]);
    return probe->child > 0;
}

static void read_complaint(struct probe *probe, int signal)
{
    char *text = probe->complaint;
    text[larger(pread(probe->log, text, sizeof probe->complaint - 1, 0), 0)] = '\0';
    text[strcspn(g_strchug(text), "\n")] = '\0';
    if (!*text && signal)
        g_snprintf(text, sizeof probe->complaint, "it crashed with SIG%s", sigabbrev_np(signal));
    else if (!*text)
        g_strlcpy(text, "it ended without saying why", sizeof probe->complaint);
}

bool probe_call(struct probe *probe, void (*function)(void *data), void *data, size_t bytes)
{
    g_assert(bytes <= PROBE_DATA_BYTES);
    if (probe->parent != getpid())
        probe_stop(probe);
    struct probed_call call = {function}, answer = {0};
    memcpy(call.data, data, bytes);
    if (probe->child || start(probe)) {
        send(probe->socket, &call, sizeof call, MSG_NOSIGNAL);
        TEMP_FAILURE_RETRY(recv(probe->socket, &answer, sizeof answer, 0));
        if (answer.function) {
            memcpy(data, answer.data, bytes);
            return true;
        }
        read_complaint(probe, answer.signal);
    } else {
        g_strlcpy(probe->complaint, g_strerror(errno), sizeof probe->complaint);
    }
    probe->last_position = answer.position;
    probe_stop(probe);
    return false;
}

void probe_stop(struct probe *probe)
{
    if (probe->child == 0)
        return;
    /* One that came with a fork is still its parent's. */
    if (probe->child > 0 && probe->parent == getpid()) {
        kill(probe->child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(probe->child, NULL, 0));
    }
    close(probe->socket);
    close(probe->log);
    probe->child = 0;
}
