// ranks: 4
/* For each collective, the largest size at which rank 0 leaves before any other rank has entered.
 * Two ranks will do, but libraries often have special algorithms for so few. */
#include "sizes.h"

enum collective {
    BCAST,
    SCATTER,
    GATHER,
    ALLGATHER,
    ALLTOALL,
    NEIGHBOR,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN,
    COMM_FREE,
    COMM_DISCONNECT,
    COLLECTIVES
};

static const char *const names[COLLECTIVES] = {
    "bcast",     "scatter",        "gather", "allgather", "alltoall",  "neighbor",       "reduce",
    "allreduce", "reduce_scatter", "scan",   "exscan",    "comm_free", "comm_disconnect"};

enum { MOST_RANKS = 4, POLLS = 20, POLL_MICROSECONDS = 1000 };

static char in[MOST_RANKS * MOST_BYTES], out[MOST_RANKS * MOST_BYTES];
static enum collective measured;

static MPI_Comm make_communicator(void)
{
    MPI_Comm comm;
    int peer = 1 - rank, weight = 1;
    if (measured == NEIGHBOR) /* with one edge, from rank 0 to rank 1 */
        MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank == 1, &peer, &weight, rank == 0, &peer,
                                       &weight, MPI_INFO_NULL, 0, &comm);
    else
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    return comm;
}

static int take_part(MPI_Comm *comm, int bytes)
{
    switch (measured) {
    case BCAST:
        return MPI_Bcast(in, bytes, MPI_BYTE, 0, *comm);
    case SCATTER:
        return MPI_Scatter(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, 0, *comm);
    case GATHER:
        return MPI_Gather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, 1, *comm);
    case ALLGATHER:
        return MPI_Allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, *comm);
    case ALLTOALL:
        return MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, *comm);
    case NEIGHBOR:
        return MPI_Neighbor_allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, *comm);
    case REDUCE:
        return MPI_Reduce(in, out, bytes, MPI_BYTE, MPI_BOR, 1, *comm);
    case ALLREDUCE:
        return MPI_Allreduce(in, out, bytes, MPI_BYTE, MPI_BOR, *comm);
    case REDUCE_SCATTER:
        return MPI_Reduce_scatter_block(in, out, bytes, MPI_BYTE, MPI_BOR, *comm);
    case SCAN:
        return MPI_Scan(in, out, bytes, MPI_BYTE, MPI_BOR, *comm);
    case EXSCAN:
        return MPI_Exscan(in, out, bytes, MPI_BYTE, MPI_BOR, *comm);
    case COMM_FREE:
        return MPI_Comm_free(comm);
    default:
        return MPI_Comm_disconnect(comm);
    }
}

static int signal_comes(void)
{
    int found = 0;
    for (int poll = 0; poll < POLLS && !found; poll++) {
        usleep(POLL_MICROSECONDS);
        MPI_Iprobe(0, SIGNAL_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    return found;
}

/* Where data has a direction, it flows from rank 0. Rank 1 watches, and holds the others back. */
static int leaves_early_once(int bytes)
{
    MPI_Comm comm = make_communicator();
    int left = 0, size;
    MPI_Comm_size(comm, &size);
    if (rank == 0) {
        MPI_Ssend(&left, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        receive_int(0, 0);
        left = signal_comes();
        for (int other = 2; other < size; other++)
            signal_to(other);
    } else {
        await_signal(1);
    }
    take_part(&comm, bytes);
    if (rank == 0)
        signal_to(1);
    else if (rank == 1)
        await_signal(0);
    MPI_Bcast(&left, 1, MPI_INT, 1, MPI_COMM_WORLD);
    if (comm != MPI_COMM_NULL)
        MPI_Comm_free(&comm);
    return left;
}

/* A busy machine can hide an early exit, but cannot fake one. */
static int leaves_early(int bytes)
{
    for (int tries = 0; tries < 2; tries++)
        if (leaves_early_once(bytes))
            return 1;
    return 0;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    for (measured = 0; measured < COLLECTIVES; measured++) {
        char key[64];
        snprintf(key, sizeof key, "early_exit_bytes.%s", names[measured]);
        observe_limit(key, leaves_early);
    }
    MPI_Finalize();
}
