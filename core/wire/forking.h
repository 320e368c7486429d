/* forking.h: how the simulator asks a copy of the program, held before its main, for new ranks.
 * They talk over a packet socket, whose descriptor the variable names. */
#ifndef MPISIM_FORKING_H
#define MPISIM_FORKING_H

#include <signal.h>
#include <stdint.h>
#include <unistd.h>

#define FORKING_VARIABLE "MPISIM_FORK"

/* If this is set too, the copy confines itself and so its ranks: see core/rank/confinement.h. */
#define CONFINING_VARIABLE "MPISIM_CONFINE"

/* Comes with descriptors: the new rank's standard streams, and then its watcher. That is an epoll
 * descriptor which is ready while the rank's output lies unread, or else one that epoll refuses. */
struct fork_request {
    uint64_t lane;
    int32_t process;
    int32_t stays; /* for later runs: see core/rank/resident.h */
};

enum { FORK_STREAMS = 3, FORK_WATCHER = FORK_STREAMS, FORK_DESCRIPTORS };

enum fork_event { FORK_READY, FORK_DECLINED, FORK_STARTED, FORK_FAILED, FORK_ENDED };

struct fork_notice {
    int32_t event;
    int32_t process; /* if it has started or failed */
    int32_t pid;
    int32_t status; /* from waitpid, or errno */
};

/* For a new rank, forked or not. A process group of its own lets the simulator end whatever the
 * rank starts, and keeps Ctrl-C from it; but only the foreground group may read a terminal.
 * There too Ctrl-C is for the simulator, which first looks where the rank is. */
static inline void rank_leave_terminal(void)
{
    if (!isatty(STDIN_FILENO))
        setpgid(0, 0);
    else
        signal(SIGINT, SIG_IGN);
}

#endif
