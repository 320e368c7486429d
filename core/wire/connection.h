/* connection.h: the entries by which processes find others that they share no communicator with.
 * Each is an operation. Its payload is strings, each ended by a NUL. A failure is in the
 * completion's `error`, and the rank reports it. */
#ifndef MPISIM_WIRE_CONNECTION_H
#define MPISIM_WIRE_CONNECTION_H

enum connection_action {
    /* For each command: the number of processes, the directory, the number of words, and the words.
     * The completion's `source` is the first child. */
    CONNECTION_SPAWN,
    CONNECTION_FIND_PARENT, /* `source` is the process that spawned this job */

    /* The port. `source` is the other leader; after a failure, `sender` is what closed the port.
     * A connect with a second word that is not empty times out, as COMPLETION_CANCELLED, rather
     * than be part of a deadlock. */
    CONNECTION_OPEN_PORT,
    CONNECTION_CLOSE_PORT,
    CONNECTION_ACCEPT,
    CONNECTION_CONNECT,

    /* The service and the port. A lookup has no port, and gets it as its payload. */
    CONNECTION_PUBLISH,
    CONNECTION_UNPUBLISH,
    CONNECTION_LOOK_UP,
    CONNECTION_POLL_NAME, /* a lookup whose failure the program handles, and may repeat for ever */

    CONNECTION_ACTIONS,
};

#endif
