// ranks: 3
// mode: run
// expect: clean
// Every way in which one rank can know that another is done orders their accesses.
#include <assert.h>
#include <mpi.h>

enum way { MESSAGE, RELAY, SYNCHRONOUS_SEND, BCAST, REDUCE, SCAN, SPARSE_ALLTOALL, WAYS };

/* Lets rank 2 know that rank 0 has got this far. */
static void tell(enum way way, int rank)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    int token = 0, result, next = way == RELAY ? rank + 1 : 2;
    int out[3] = {0, 0, rank == 0}, in[3] = {rank == 2, 0, 0}, places[3] = {0};
    if (way == MESSAGE || way == RELAY) {
        if (rank == 2 || (rank == 1 && way == RELAY))
            MPI_Recv(&token, 1, MPI_INT, MPI_ANY_SOURCE, way, comm, MPI_STATUS_IGNORE);
        if (rank == 0 || (rank == 1 && way == RELAY))
            MPI_Send(&token, 1, MPI_INT, next, way, comm);
    } else if (way == SYNCHRONOUS_SEND && rank == 0) {
        MPI_Recv(&token, 1, MPI_INT, 2, way, comm, MPI_STATUS_IGNORE);
    } else if (way == SYNCHRONOUS_SEND && rank == 2) {
        MPI_Ssend(&token, 1, MPI_INT, 0, way, comm);
    } else if (way == BCAST) {
        MPI_Bcast(&token, 1, MPI_INT, 0, comm);
    } else if (way == REDUCE) {
        MPI_Reduce(&token, &result, 1, MPI_INT, MPI_SUM, 2, comm);
    } else if (way == SCAN) {
        MPI_Scan(&token, &result, 1, MPI_INT, MPI_SUM, comm);
    } else if (way == SPARSE_ALLTOALL) {
        MPI_Alltoallv(&token, out, places, MPI_INT, &result, in, places, MPI_INT, comm);
    }
}

int main(int argc, char **argv)
{
    int rank, *memory;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(WAYS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_lock_all(0, win);
    for (enum way way = MESSAGE; way < WAYS; way++) {
        int value = rank == 0 ? 7 : 0;
        if (rank == 0)
            MPI_Put(&value, 1, MPI_INT, 1, way, 1, MPI_INT, win);
        MPI_Win_flush(1, win);
        tell(way, rank);
        if (rank == 2)
            MPI_Get(&value, 1, MPI_INT, 1, way, 1, MPI_INT, win);
        MPI_Win_flush(1, win);
        assert(rank == 1 || value == 7);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
