/* port.c: ports, published names, and joining over a socket (MPI 5.0, 11.9 and 11.10.5). */
#include "core/rank/attribute/text.h"
#include "core/rank/call/check.h"
#include "core/rank/comm/construct.h"
#include "core/rank/comm/intercomm.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/process/connection.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

struct completion connection_ask(enum connection_action action, const char *const *words)
{
    struct entry entry = link_entry(ENTRY_CONNECTION);
    entry.connection.action = action;
    entry.payload = link_payload_of_words(words);
    return request_perform(&entry);
}

/* Returns the process that answered, in `*other`. */
static int use_port(enum connection_action action, const char *port, int *other)
{
    int error = check_text(port, MPI_MAX_PORT_NAME - 1, "port_name");
    if (error)
        return error;
    struct completion result =
        connection_ask(action, ARGUMENTS(port, errhandler_is_fatal() ? "" : "may time out"));
    *other = result.source;
    if (!result.error || result.flags & COMPLETION_CANCELLED)
        return result.error;
    struct fault *fault = FAULT(RULE_PORT_NOT_OPEN, AT(.closed = site_elsewhere(result.sender)));
    /* A client cannot know whether its server is still there (11.9.3). */
    return action == CONNECTION_CONNECT ? errhandler_report_failure(fault, "the port is not open")
                                        : fault_report(fault);
}

int impl_open_port(struct info *info, char *port_name)
{
    static int opened;
    const struct identity *self = link_identity();
    snprintf(port_name, MPI_MAX_PORT_NAME, "mpisim-port-%d.%d.%d", self->job, self->rank, ++opened);
    return use_port(CONNECTION_OPEN_PORT, port_name, &(int){0});
}

int impl_close_port(const char *port_name)
{
    return use_port(CONNECTION_CLOSE_PORT, port_name, &(int){0});
}

static int meet_at_port(enum connection_action action, const char *port, int root,
                        struct comm *comm, MPI_Comm *newcomm)
{
    int error = comm_require_intra(comm);
    if (error)
        return error;
    struct bridge bridge = {comm, root};
    struct appointment appointment = {0};
    if (comm->rank == root) {
        bridge.error = use_port(action, port, &appointment.process);
        appointment.key = context_of_text(port);
    }
    struct comm *both;
    error = bridge_build_by_appointment(bridge, appointment, &both);
    *newcomm = comm_publish(both, comm);
    return error;
}

int impl_comm_accept(const char *port_name, struct info *info, int root, struct comm *comm,
                     MPI_Comm *newcomm)
{
    return meet_at_port(CONNECTION_ACCEPT, port_name, root, comm, newcomm);
}

int impl_comm_connect(const char *port_name, struct info *info, int root, struct comm *comm,
                      MPI_Comm *newcomm)
{
    return meet_at_port(CONNECTION_CONNECT, port_name, root, comm, newcomm);
}

int impl_publish_name(const char *service_name, struct info *info, const char *port_name)
{
    int error = check_text(port_name, MPI_MAX_PORT_NAME - 1, "port_name");
    if (!error)
        connection_ask(CONNECTION_PUBLISH, ARGUMENTS(service_name, port_name));
    return error;
}

int impl_unpublish_name(const char *service_name, struct info *info, const char *port_name)
{
    if (!connection_ask(CONNECTION_UNPUBLISH, ARGUMENTS(service_name, port_name)).error)
        return MPI_SUCCESS;
    call_fault(RULE_SERVICE_NOT_PUBLISHED, .service = service_name);
    return MPI_ERR_SERVICE;
}

int impl_lookup_name(const char *service_name, struct info *info, char *port_name)
{
    /* A client that handles the error may well be waiting for its server to start. */
    bool polls = !errhandler_is_fatal();
    struct completion result =
        connection_ask(polls ? CONNECTION_POLL_NAME : CONNECTION_LOOK_UP, ARGUMENTS(service_name));
    if (!result.error)
        text_give(port_name, MPI_MAX_PORT_NAME, payload_data(link_heap(), &result.payload));
    payload_release(link_heap(), &result.payload);
    if (result.error && !polls)
        call_fault(RULE_SERVICE_NOT_PUBLISHED, .service = service_name);
    return result.error;
}

static int swap_over_socket(int socket, int32_t mine, int32_t *theirs)
{
    errno = ECONNRESET;
    if (TEMP_FAILURE_RETRY(send(socket, &mine, sizeof mine, MSG_NOSIGNAL)) == sizeof mine &&
        TEMP_FAILURE_RETRY(recv(socket, theirs, sizeof mine, MSG_WAITALL)) == sizeof mine)
        return MPI_SUCCESS;
    const char *cause = strerrordesc_np(errno);
    if (errno != ECONNRESET && errno != EPIPE)
        return call_fault(RULE_JOIN_FAILED, .cause = cause);
    return errhandler_report_failure(FAULT(RULE_JOIN_FAILED, AT(), .cause = cause), cause);
}

int impl_comm_join(int fd, MPI_Comm *intercomm)
{
    struct appointment appointment = {.key = context_of_text("join")};
    int error = swap_over_socket(fd, link_identity()->process, &appointment.process);
    struct comm *both = NULL;
    if (!error)
        error = bridge_build_by_appointment((struct bridge){comm_self()}, appointment, &both);
    *intercomm = comm_publish(both, comm_self());
    return error;
}
