/* helper.h: a process or a thread of mpisim's own, and the socket that joins it to its owner.
 * A helper ends when that socket does. The copy that a later fork makes of one owns nothing. */
#ifndef MPISIM_HELPER_H
#define MPISIM_HELPER_H

#include "core/common/base.h"

#include <signal.h>
#include <sys/socket.h>

/* All zeros is none. */
struct helper {
    pid_t owner, pid;
    pthread_t thread;
    int socket;     /* the owner's end */
    int its_socket; /* the helper's end, which the owner of a process closes */
};

/* Makes only the sockets, of that type, for a process that the caller starts. */
bool helper_open(struct helper *helper, int type);

/* The new process calls `work`, and exits. */
bool helper_fork(struct helper *helper, int type, void (*work)(int socket, void *data), void *data);

/* The thread takes no signal, so those still break the main thread's calls. */
bool helper_start_thread(struct helper *helper, void *(*work)(void *data), void *data);

/* Ends the socket, sends a process `signal` unless that is 0, and waits for the helper's end. */
void helper_stop(struct helper *helper, int signal);

/* All of the bytes, or false. A signal does not break them off. */
bool helper_send(int socket, const void *data, size_t bytes);
bool helper_receive(int socket, void *data, size_t bytes);

/* For a process that must outlive mpisim: it leaves the process group, takes no signal, and keeps
 * no descriptor but the socket, which becomes its standard input. */
void helper_detach(int socket);

/* The caller becomes a keeper, and only a new child of it returns. When that child or the socket
 * ends, the keeper ends all processes below it, orphans too, and sends the child's wait status.
 * So even a SIGKILL to mpisim leaves nothing running. It is safe between fork and exec. */
void helper_insert_keeper(int socket);

/* Goes on below a keeper, and returns -1 there. The caller passes signals on, and gets the wait
 * status. Under a debugger, or if it cannot fork, the caller just goes on by itself. */
int helper_continue_below_keeper(void);

#endif
