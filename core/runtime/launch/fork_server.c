#include "core/runtime/launch/fork_server.h"

#include "core/system/interruption.h"

#include <errno.h>
#include <sys/wait.h>

void fork_server_stop(struct fork_server *server)
{
    if (server->helper.owner)
        events_remove(server->events, &server->socket);
    helper_stop(&server->helper, SIGKILL);
    server->backlog = 0;
    server->state = SERVER_UNUSABLE;
}

static void note_readiness(struct fork_server *server, pid_t pid)
{
    server->state = SERVER_READY;
    /* The snapshot of a rank that was executed is our child, and so ours to reap. */
    siginfo_t news;
    if (server->helper.pid == 0 &&
        waitid(P_PID, (id_t)pid, &news, WEXITED | WNOHANG | WNOWAIT) == 0)
        server->helper.pid = pid;
}

static void hear(struct event_source *source)
{
    struct fork_server *server = CONTAINER_OF(source, struct fork_server, socket);
    struct fork_notice notice;
    ssize_t got;
    while ((got = recv(source->descriptor, &notice, sizeof notice, MSG_DONTWAIT)) > 0 &&
           notice.event != FORK_DECLINED) {
        server->backlog -= notice.event == FORK_STARTED || notice.event == FORK_FAILED;
        if (notice.event == FORK_READY)
            note_readiness(server, notice.pid);
        else
            server->tell(server, notice);
    }
    if (got < 0 && errno == EAGAIN)
        return;
    fork_server_stop(server);
    server->lose(server);
}

bool fork_server_open(struct fork_server *server)
{
    bool is_open = helper_open(&server->helper, SOCK_SEQPACKET);
    server->state = SERVER_STARTING;
    server->socket = (struct event_source){server->helper.socket, hear};
    if (!is_open || !events_add(server->events, &server->socket))
        fork_server_stop(server);
    return server->state == SERVER_STARTING;
}

void fork_server_hand_over(struct fork_server *server)
{
    if (server->helper.owner)
        close(server->helper.its_socket);
    server->helper.its_socket = -1;
}

void fork_server_start(struct fork_server *server, const struct command_base *base)
{
    if (server->state != SERVER_UNTRIED || !fork_server_open(server))
        return;
    server->helper.pid = command_start_server(base, server->helper.its_socket);
    fork_server_hand_over(server);
    if (server->helper.pid == 0)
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
