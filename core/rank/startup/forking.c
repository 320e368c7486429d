#include "core/rank/startup/forking.h"

#include "core/rank/identity/ids.h"
#include "core/rank/startup/reused_process.h"
#include "core/wire/forking.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void tell(int socket, struct fork_notice notice)
{
    if (send(socket, &notice, sizeof notice, MSG_NOSIGNAL) < 0)
        _exit(0);
}

/* Returns true in the new rank. */
static bool fork_rank(int socket, struct fork_request *request, int *spare)
{
    int streams[FORK_DESCRIPTORS] = {-1};
    if (!descriptors_receive(socket, request, sizeof *request, streams, FORK_DESCRIPTORS) ||
        streams[0] < 0)
        _exit(0);
    /* No handlers run, as for a new process; there is one thread, which holds no lock. */
    pid_t pid = _Fork();
    if (pid != 0)
        tell(socket, (struct fork_notice){pid < 0 ? FORK_FAILED : FORK_STARTED,
                                          (int32_t)request->process, pid, errno});
    for (int stream = 0; stream < FORK_DESCRIPTORS; stream++) {
        if (pid == 0 && stream < FORK_STREAMS)
            dup2(streams[stream], stream);
        else if (pid == 0 && spare)
            *spare = fcntl(streams[stream], F_DUPFD_CLOEXEC, FIRST_SPARE_DESCRIPTOR);
        close(streams[stream]);
    }
    return pid == 0;
}

static void report_endings(int socket, int signals, struct channel *channel)
{
    struct signalfd_siginfo information;
    if (read(signals, &information, sizeof information) < 0)
        return;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        tell(socket, (struct fork_notice){.event = FORK_ENDED, .pid = pid, .status = status});
    channel_ring(channel);
}

uint64_t forking_serve(int socket, struct channel *channel, int *spare)
{
    /* A library's constructor has started a thread, which a fork would lose. */
    if (!__libc_single_threaded) {
        tell(socket, (struct fork_notice){.event = FORK_DECLINED});
        _exit(0);
    }
    sigset_t child_signal, program_mask;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    /* Its ranks die with it, so a signal to mpisim's whole group must leave it alone. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &program_mask);
    int signals = signalfd(-1, &child_signal, 0);
    tell(socket,
         (struct fork_notice){signals < 0 ? FORK_DECLINED : FORK_READY, .pid = ids_real_pid()});

    struct fork_request request;
    for (;;) {
        struct pollfd sources[] = {{socket, POLLIN, 0}, {signals, POLLIN, 0}};
        poll(sources, 2, -1);
        if (sources[1].revents)
            report_endings(socket, signals, channel);
        if (sources[0].revents &&
            fork_rank(socket, &request,
                      channel->settings.direct || channel->settings.resumes ? spare : NULL))
            break;
    }
    close(socket);
    close(signals);
    sigprocmask(SIG_SETMASK, &program_mask, NULL);
    rank_leave_terminal();
    return request.stays ? reused_process_serve(channel, &channel->reuse_slots[request.process])
                         : request.lane;
}
