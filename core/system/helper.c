#include "core/system/helper.h"

#include <dirent.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

bool helper_open(struct helper *helper, int type)
{
    int ends[2];
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *helper = (struct helper){getpid(), .socket = ends[0], .its_socket = ends[1]};
    return true;
}

/* Like fork. */
static pid_t split(struct helper *helper, int type)
{
    if (!helper_open(helper, type))
        return -1;
    pid_t pid = helper->pid = fork();
    close(pid == 0 ? helper->socket : helper->its_socket);
    if (pid < 0)
        helper_stop(helper, 0);
    return pid;
}

bool helper_fork(struct helper *helper, int type, void (*work)(int socket, void *data), void *data)
{
    pid_t pid = split(helper, type);
    if (pid != 0)
        return pid > 0;
    work(helper->its_socket, data);
    _exit(EXIT_SUCCESS);
}

bool helper_start_thread(struct helper *helper, void *(*work)(void *data), void *data)
{
    enum { STACK_BYTES = 1 << 20 };
    if (!helper_open(helper, SOCK_SEQPACKET))
        return false;
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&helper->thread, &attributes, work, data) != 0) {
        helper->thread = 0;
        helper_stop(helper, 0);
    }
    pthread_attr_destroy(&attributes);
    return helper->owner != 0;
}

void helper_stop(struct helper *helper, int signal)
{
    if (helper->owner == getpid()) {
        /* Later forks hold copies of the socket, so closing it would tell the helper nothing. */
        shutdown(helper->socket, SHUT_RDWR);
        if (helper->pid > 0 && kill(helper->pid, signal) == 0)
            TEMP_FAILURE_RETRY(waitpid(helper->pid, NULL, 0));
        if (helper->thread)
            pthread_join(helper->thread, NULL);
    }
    if (helper->owner)
        close(helper->socket);
    if (helper->owner && helper->pid == 0)
        close(helper->its_socket);
    *helper = (struct helper){0};
}

bool helper_send(int socket, const void *data, size_t bytes)
{
    ssize_t sent = 0;
    for (size_t done = 0; done < bytes && sent >= 0; done += (size_t)sent)
        sent =
            TEMP_FAILURE_RETRY(send(socket, (const char *)data + done, bytes - done, MSG_NOSIGNAL));
    return sent >= 0;
}

bool helper_receive(int socket, void *data, size_t bytes)
{
    ssize_t got = 1;
    for (size_t done = 0; done < bytes && got > 0; done += (size_t)got)
        got = TEMP_FAILURE_RETRY(recv(socket, (char *)data + done, bytes - done, 0));
    return got > 0;
}

static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    return before;
}

void helper_detach(int socket)
{
    block_signals();
    setpgid(0, 0);
    dup2(socket, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
}

/* The keeper */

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

static void wait_for_end(struct keeper *keeper)
{
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    struct pollfd news[] = {{STDIN_FILENO, POLLIN}, {signalfd(-1, &child_ended, 0), POLLIN}};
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

void helper_insert_keeper(int socket)
{
    sigset_t before = block_signals();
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
    helper_detach(socket);
    wait_for_end(&keeper);
    end_all(&keeper);
    _exit(!helper_send(STDIN_FILENO, &keeper.status, sizeof keeper.status));
}

static pid_t successor;

static void pass_on(int signal)
{
    kill(successor, signal);
}

int helper_continue_below_keeper(void)
{
    static const int passed[] = {SIGINT, SIGTERM, SIGHUP};
    g_autofree char *facts = NULL;
    if (g_file_get_contents("/proc/self/status", &facts, NULL, NULL) &&
        !strstr(facts, "\nTracerPid:\t0\n"))
        return -1;
    sigset_t before = block_signals();
    struct helper keeper;
    pid_t pid = split(&keeper, SOCK_STREAM);
    if (pid == 0) {
        helper_insert_keeper(keeper.its_socket);
        helper_send(keeper.its_socket, &(pid_t){getpid()}, sizeof(pid_t));
        close(keeper.its_socket);
    } else if (pid > 0 && helper_receive(keeper.socket, &successor, sizeof successor)) {
        for (size_t i = 0; i < COUNT_OF(passed); i++)
            signal(passed[i], pass_on);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (pid <= 0)
        return -1;
    int status = W_EXITCODE(0, SIGKILL); /* unless the keeper says otherwise */
    helper_receive(keeper.socket, &status, sizeof status);
    helper_stop(&keeper, 0);
    return status;
}
