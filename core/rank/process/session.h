/* session.h: the Sessions Model (MPI 5.0, 11.3). A session's struct is never freed, so that its
 * objects can always tell whether it has ended. */
#ifndef MPISIM_SESSION_H
#define MPISIM_SESSION_H

#include "core/rank/comm/comm.h"

struct session {
    struct object object;
    int thread_level;
    site_id ended_at;
    struct session *ended_before; /* keeps it reachable, for a program's leak checker */
    struct comm *comms; /* held: those that were not disconnected, even if they were freed */
    struct send_buffer *send_buffer;
};

/* How many sessions are open, and where the latest one to end did so (0 if none has). */
int session_count(void);
site_id session_last_end(void);

/* Reports an argument of the current call that is of another session than those before it. */
void session_check_argument(const struct object *object);

/* The end of a communicator's session, if it has one, may synchronise its members from
 * session_enlist until session_discharge. */
void session_enlist(struct comm *comm);
void session_discharge(struct comm *comm);

#endif
