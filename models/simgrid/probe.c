#include "models/simgrid/probe.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <sys/mman.h>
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

static void serve(int socket, void *data)
{
    const struct probe *probe = data;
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
    while (helper_receive(STDIN_FILENO, &call, sizeof call)) {
        call.function(call.data);
        helper_send(STDIN_FILENO, &call, sizeof call);
    }
}

static bool start(struct probe *probe)
{
    probe_stop(probe);
    fflush(stdout);
    probe->log = memfd_create("stderr", MFD_CLOEXEC);
    return probe->log >= 0 && helper_fork(&probe->child, SOCK_STREAM, serve, probe);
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
    struct probed_call call = {function}, answer = {0};
    memcpy(call.data, data, bytes);
    if (probe->child.owner == getpid() || start(probe)) {
        helper_send(probe->child.socket, &call, sizeof call);
        if (helper_receive(probe->child.socket, &answer, sizeof answer) && answer.function) {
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
    if (probe->child.owner)
        close(probe->log);
    helper_stop(&probe->child, SIGKILL);
}
