#include "core/system/keeper.h"

#include "core/common/base.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* A launcher needs a few seconds to end its ranks and to remove their shared memory. */
enum { PAUSE_MICROSECONDS = 10000, GRACE_PAUSES = 400, STAT_BYTES = 256 };

struct keeper {
    pid_t command; /* 0 once it has ended */
    int status;
};

static pid_t parent_of(const char *process)
{
    char text[STAT_BYTES + NAME_MAX] = "";
    snprintf(text, sizeof text, "/proc/%s/stat", process);
    int file = open(text, O_RDONLY);
    ssize_t bytes = read(file, text, STAT_BYTES);
    close(file);
    const char *name_end = bytes > 0 ? memrchr(text, ')', (size_t)bytes) : NULL;
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* No child is reaped meanwhile, so none of their ids can pass to a stranger. */
static void signal_children(int signal)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 0 && parent_of(entry->d_name) == getpid())
            kill(process, signal);
    }
    closedir(processes);
}

/* Returns whether any child is left. */
static bool reap(struct keeper *keeper)
{
    pid_t child;
    for (int status; (child = waitpid(-1, &status, WNOHANG)) > 0;)
        if (child == keeper->command)
            *keeper = (struct keeper){.status = status};
    return child == 0;
}

static void wait_for_end(struct keeper *keeper, int line)
{
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    struct pollfd news[] = {{line, POLLIN}, {signalfd(-1, &child_ended, 0), POLLIN}};
    while (reap(keeper) && keeper->command && !news[0].revents) {
        struct signalfd_siginfo signal;
        poll(news, COUNT_OF(news), -1);
        if (news[1].revents && read(news[1].fd, &signal, sizeof signal) < 0)
            return;
    }
}

/* The command is asked once, since a second signal makes launchers give up tidying. */
static void end_all(struct keeper *keeper)
{
    for (int pauses = 0; reap(keeper); pauses++) {
        if (pauses >= GRACE_PAUSES)
            signal_children(SIGKILL);
        else if (pauses == 0 || !keeper->command)
            signal_children(SIGTERM);
        usleep(PAUSE_MICROSECONDS);
    }
}

void keeper_insert(int line)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct keeper keeper = {.command = fork()};
    if (keeper.command == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        return;
    }
    if (keeper.command < 0)
        _exit(EXIT_FAILURE);

    /* The command stays in mpisim's group, where it can read the terminal. */
    setpgid(0, 0);
    dup2(line, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    wait_for_end(&keeper, STDIN_FILENO);
    end_all(&keeper);
    _exit(write(STDIN_FILENO, &keeper.status, sizeof keeper.status) < 0);
}
