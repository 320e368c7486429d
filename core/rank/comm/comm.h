/* comm.h: communicators, as one member sees them. */
#ifndef MPISIM_COMM_H
#define MPISIM_COMM_H

#include "core/rank/comm/group.h"

/* What the program has promised through a communicator's info (MPI 5.0, 7.4.4). */
enum comm_promise {
    PROMISE_NO_ANY_TAG = 1,
    PROMISE_NO_ANY_SOURCE = 2,
    PROMISE_EXACT_LENGTH = 4,
    PROMISE_ALLOW_OVERTAKING = 8,
    PROMISE_STRICT_PERSISTENT_ORDER = 16,
};

struct comm {
    struct object object;
    uint64_t context;
    int member; /* this process's index, as in core/world/engine/communicator.h */
    int rank, size;
    int peer_count;       /* the ranks that messages can name: remote ones, if there are any */
    struct group *group;  /* held */
    struct group *remote; /* held; NULL for an intracommunicator */
    struct topology *topology;
    struct send_buffer *send_buffer;
    struct channels *channels; /* for partitioned communication */
    uint64_t constructions;    /* how many contexts have been derived from this one */
    unsigned promises;
    site_id promised_at;
    enum comm_role role;
    bool internal; /* part of another object or call: it connects its members only while held */
    site_id disconnected_at;
    struct request *making;   /* held: the MPI_Comm_idup that must complete before it is used */
    struct comm *prev, *next; /* in its session */
};

/* The name for a finding: its own, or "the communicator". */
const char *comm_name(const struct comm *comm);

void comm_report_broken(const struct comm *comm, enum comm_promise promise, site_id site);

/* A communicator of the same processes with a context of its own, for a window or a file. It has
 * no handle, and the caller holds it. Every member must call this, in the same order. */
struct comm *comm_private_copy(struct comm *comm, enum comm_role role);

/* This rank's neighbours in the order of the neighbourhood collectives; some may be
 * MPI_PROC_NULL. The arrays belong to the communicator. Reports one without a topology. */
struct neighbours {
    int in_count, out_count;
    const int *in, *out;
    bool cartesian;
};
int comm_neighbours(const struct comm *comm, struct neighbours *neighbours);

#endif
