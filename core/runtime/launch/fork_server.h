/* fork_server.h: a copy of the program, held before its main or as a snapshot, from which ranks
 * are forked. Its ranks die with it. The other end is core/rank/startup/forking.h. */
#ifndef MPISIM_FORK_SERVER_H
#define MPISIM_FORK_SERVER_H

#include "core/runtime/launch/exec.h"
#include "core/system/helper.h"

enum fork_server_state { SERVER_UNTRIED, SERVER_STARTING, SERVER_READY, SERVER_UNUSABLE };

/* Set the first four fields, and zero the rest. Serving the events makes the calls. */
struct fork_server {
    struct events *events;
    void *owner;
    void (*tell)(struct fork_server *server, struct fork_notice notice); /* of one of its ranks */
    void (*lose)(struct fork_server *server);                            /* it is gone */

    enum fork_server_state state;
    struct event_source socket;
    struct helper helper;
    int backlog; /* ranks that it has been asked for, and has not told of */
};

/* Starts it if it is untried, and returns at once. */
void fork_server_start(struct fork_server *server, const struct command_base *base);

/* For a snapshot, which a rank starts. Between the two, give that rank helper.its_socket. */
bool fork_server_open(struct fork_server *server);
void fork_server_hand_over(struct fork_server *server);

/* Asks for a rank, once the server has started. False if it cannot serve, for whatever reason. */
bool fork_server_request(struct fork_server *server, struct fork_request request,
                         const int streams[FORK_DESCRIPTORS]);

void fork_server_stop(struct fork_server *server);

#endif
