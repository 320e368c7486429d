/* comm.h: groups and communicators, as one member sees them. */
#ifndef MPISIM_COMM_H
#define MPISIM_COMM_H

#include "core/rank/call.h"

struct group {
    struct object object;
    int size;
    int rank; /* of this process, or MPI_UNDEFINED */
};

/* The id of the process with that rank. */
int group_process(const struct group *group, int rank);

/* The rank of the process with that id, or MPI_UNDEFINED. */
int group_rank_of(const struct group *group, int process);

struct comm {
    struct object object;
    uint64_t context;
    int member; /* this process's index, as in core/world/communicator.h */
    int rank, size;
    int peer_count;       /* the ranks that messages can name: remote ones, if there are any */
    struct group *group;  /* held */
    struct group *remote; /* held; NULL for an intracommunicator */
    struct topology *topology;
    struct send_buffer *send_buffer;
};

/* A communicator of the same processes with a context of its own, for a window or a file. It has
 * no handle, and the caller holds it. Every member must call this, in the same order. */
struct comm *comm_private_copy(struct comm *comm);

/* This rank's neighbours in the order of the neighbourhood collectives; some may be
 * MPI_PROC_NULL. The arrays belong to the communicator. Reports one without a topology. */
struct neighbours {
    int in_count, out_count;
    const int *in, *out;
    bool cartesian;
};
int comm_neighbours(const struct comm *comm, struct neighbours *neighbours);

#endif
