#include "tools/cli/guardian.h"

#include "core/system/keeper.h"
#include "tools/cli/command.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_signals[] = {SIGINT, SIGTERM, SIGHUP};
static pid_t worker;

static void pass_on(int signal)
{
    kill(worker, signal);
}

static bool is_traced(void)
{
    g_autofree char *status = NULL;
    return g_file_get_contents("/proc/self/status", &status, NULL, NULL) &&
           !strstr(status, "\nTracerPid:\t0\n");
}

static bool receive(int line, int *number)
{
    return TEMP_FAILURE_RETRY(recv(line, number, sizeof *number, MSG_WAITALL)) == sizeof *number;
}

static int exit_status_for(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    int signal = WTERMSIG(status);
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGPIPE)
        return EXIT_SIGNALLED + signal;
    fprintf(stderr,
            "mpisim: the simulator was ended by SIG%s: it was killed, ran out of memory, or has a "
            "bug\n",
            sigabbrev_np(signal));
    return signal == SIGKILL ? EXIT_SIGNALLED + signal : EXIT_UNABLE;
}

static _Noreturn void stand_by(pid_t keeper, int line, const sigset_t *mask)
{
    if (receive(line, &worker))
        for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
            signal(passed_signals[i], pass_on);
    sigprocmask(SIG_SETMASK, mask, NULL);
    int status = 0;
    if (!receive(line, &status))
        status = W_EXITCODE(0, SIGKILL);
    waitpid(keeper, NULL, 0);
    _exit(exit_status_for(status));
}

void guardian_stand_by(void)
{
    int line[2];
    if (is_traced() || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0)
        return;
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    pid_t keeper = fork();
    if (keeper > 0) {
        close(line[1]);
        stand_by(keeper, line[0], &mask);
    }
    close(line[0]);
    if (keeper == 0) {
        keeper_insert(line[1]);
        send(line[1], &(pid_t){getpid()}, sizeof(pid_t), MSG_NOSIGNAL);
    }
    close(line[1]);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}
