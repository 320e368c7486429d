/* forking.h: how the simulator asks a copy of the program, held before its main, for new ranks.
 * They talk over a packet socket, whose descriptor the variable names. */
#ifndef MPISIM_FORKING_H
#define MPISIM_FORKING_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define FORKING_VARIABLE "MPISIM_FORK"

/* If this is 1, the copy confines itself and so its ranks: see
 * core/rank/startup/confinement.h. */
#define CONFINING_VARIABLE "MPISIM_CONFINE"

/* Comes with descriptors: the new rank's standard streams, and then a spare one. On the direct
 * path that is its watcher: an epoll descriptor which is ready while the rank's output lies unread,
 * or else one that epoll refuses. Otherwise it may be the socket for its snapshot. */
struct fork_request {
    uint64_t lane;
    int32_t process;
    int32_t stays; /* for later runs: see core/rank/startup/reused_process.h */
};

enum { FORK_STREAMS = 3, FORK_SPARE = FORK_STREAMS, FORK_DESCRIPTORS };

/* Clear of the numbers that the program will get, and within the kernel's smallest table. */
enum { FIRST_SPARE_DESCRIPTOR = 63 };

enum fork_event { FORK_READY, FORK_DECLINED, FORK_STARTED, FORK_FAILED, FORK_ENDED };

struct fork_notice {
    int32_t event;
    int32_t process; /* if it has started or failed */
    int32_t pid;     /* of the rank, or of a server that is ready */
    int32_t status;  /* from waitpid, or errno */
};

/* Sends one packet, with at most FORK_DESCRIPTORS descriptors. On failure errno says why. */
static inline bool descriptors_send(int socket, void *packet, size_t bytes, const int *descriptors,
                                    size_t count, int flags)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(FORK_DESCRIPTORS * sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){packet, bytes},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = CMSG_SPACE(count * sizeof(int))};
    *CMSG_FIRSTHDR(&message) = (struct cmsghdr){.cmsg_len = CMSG_LEN(count * sizeof(int)),
                                                .cmsg_level = SOL_SOCKET,
                                                .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), descriptors, count * sizeof(int));
    return sendmsg(socket, &message, flags | MSG_NOSIGNAL) >= 0;
}

/* False at the socket's end. If the packet came without its descriptors, they stay as they are. */
static inline bool descriptors_receive(int socket, void *packet, size_t bytes, int *descriptors,
                                       size_t count)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(FORK_DESCRIPTORS * sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){packet, bytes},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) != (ssize_t)bytes)
        return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_len == CMSG_LEN(count * sizeof(int)))
        memcpy(descriptors, CMSG_DATA(header), count * sizeof(int));
    return true;
}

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
