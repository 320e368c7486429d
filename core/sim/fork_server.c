#include "core/sim/fork_server.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

void fork_server_stop(struct fork_server *server)
{
    if (server->state == SERVER_STARTING || server->state == SERVER_READY)
        events_drop(server->events, &server->socket);
    if (server->pid > 0) {
        kill(server->pid, SIGKILL);
        waitpid(server->pid, NULL, 0);
    }
    server->pid = server->backlog = 0;
    server->state = SERVER_UNUSABLE;
}

static void hear(struct event_source *source)
{
    struct fork_server *server = CONTAINER_OF(source, struct fork_server, socket);
    struct fork_notice notice;
    ssize_t got;
    while ((got = recv(source->descriptor, &notice, sizeof notice, MSG_DONTWAIT)) > 0) {
        server->backlog -= notice.event == FORK_STARTED || notice.event == FORK_FAILED;
        if (notice.event == FORK_READY)
            server->state = SERVER_READY;
        else
            server->tell(server, notice);
    }
    if (got < 0 && errno == EAGAIN)
        return;
    fork_server_stop(server);
    server->lose(server);
}

void fork_server_start(struct fork_server *server, const struct command_base *base)
{
    if (server->state != SERVER_UNTRIED)
        return;
    int sockets[2];
    server->state = SERVER_UNUSABLE;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return;
    server->state = SERVER_STARTING;
    server->socket = (struct event_source){sockets[0], hear};
    server->pid = command_start_server(base, sockets[1]);
    close(sockets[1]);
    if (server->pid <= 0 || !events_add(server->events, &server->socket))
        fork_server_stop(server);
}

static bool await_readiness(struct fork_server *server)
{
    while (server->state == SERVER_STARTING && !simulation_interruption())
        events_await(server->events);
    if (server->state != SERVER_READY)
        fork_server_stop(server);
    return server->state == SERVER_READY;
}

bool fork_server_request(struct fork_server *server, struct fork_request request,
                         const int streams[FORK_DESCRIPTORS])
{
    enum { STREAM_BYTES = FORK_DESCRIPTORS * sizeof *streams };
    if (!await_readiness(server))
        return false;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(STREAM_BYTES)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&request, sizeof request},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    *CMSG_FIRSTHDR(&message) = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(STREAM_BYTES), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), streams, STREAM_BYTES);

    while (sendmsg(server->socket.descriptor, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
        if (errno != EAGAIN && errno != ETOOMANYREFS)
            return false;
        events_await(server->events);
    }
    server->backlog++;
    return true;
}
