#include "core/runtime/launch/fork_server.h"

#include "core/system/interruption.h"

#include <errno.h>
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
    while (server->state == SERVER_STARTING && !interruption_signal())
        events_await(server->events);
    if (server->state != SERVER_READY)
        fork_server_stop(server);
    return server->state == SERVER_READY;
}

bool fork_server_request(struct fork_server *server, struct fork_request request,
                         const int streams[FORK_DESCRIPTORS])
{
    if (!await_readiness(server))
        return false;
    while (!descriptors_send(server->socket.descriptor, &request, sizeof request, streams,
                             FORK_DESCRIPTORS, MSG_DONTWAIT)) {
        if (errno != EAGAIN && errno != ETOOMANYREFS)
            return false;
        events_await(server->events);
    }
    server->backlog++;
    return true;
}
