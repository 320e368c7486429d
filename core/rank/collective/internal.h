/* internal.h: collectives that other calls are built from.
 * They are matched under the name of the current call, so MPI_Comm_dup never pairs with
 * MPI_Barrier. */
#ifndef MPISIM_INTERNAL_H
#define MPISIM_INTERNAL_H

#include "core/rank/comm/comm.h"
#include "core/rank/request/request.h"

enum meeting {
    MEETING_MAY_WAIT,  /* the call may or may not synchronise, like MPI_Comm_free */
    MEETING_MUST_WAIT, /* no member leaves before all, of both groups, have entered */
    MEETING_OF_SIDES,  /* as MEETING_MAY_WAIT, but each group may be in a call of its own */
};

/* A collective with no data. If `same` is given, members that differ in it are reported, with
 * `argument` as the name of what differs. */
struct agreement {
    const char *argument;
    const void *same;
    size_t bytes;
    size_t detail_bytes; /* the last of those; the call can go on if only they differ */
};
int collective_meet(struct comm *comm, enum meeting meeting, const struct agreement *agreement,
                    struct form form);

/* `all` gets `bytes` from every member, in member order: of both groups, if there are two. */
int collective_share(struct comm *comm, const void *mine, size_t bytes, void *all);

/* The same, as a payload that all members share. Each caller releases it. */
int collective_gather(struct comm *comm, const void *mine, size_t bytes, struct payload *all);

/* The root's payload, of any size, goes to all of an intracommunicator. Each caller releases it. */
int collective_spread(struct comm *comm, int root, struct payload *payload);

#endif
