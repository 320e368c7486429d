#include "core/runtime/launch/fork_server.h"

#include "core/system/interruption.h"

#include <errno.h>

void fork_server_stop(struct fork_server *server)
{
    if (server->helper.owner)
        events_remove(server->events, &server->socket);
    helper_stop(&server->helper, SIGKILL);
    server->backlog = 0;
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
    struct helper *helper = &server->helper;
    if (helper_open(helper, SOCK_SEQPACKET) &&
        (helper->pid = command_start_server(base, helper->its_socket)) > 0)
        close(helper->its_socket);
    server->state = SERVER_STARTING;
    server->socket = (struct event_source){helper->socket, hear};
    if (helper->pid == 0 || !events_add(server->events, &server->socket))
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
