// ranks: 2
// mode: run
// options: --model strict
// expect: rma-conflict
// This model makes the broadcast synchronise, but its root cannot count on that.
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, token = 0, *memory;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_lock_all(0, win);
    if (rank == 1)
        MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, win); // here
    MPI_Win_flush(0, win);
    MPI_Bcast(&token, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Get(&token, 1, MPI_INT, 0, 0, 1, MPI_INT, win); // here
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
