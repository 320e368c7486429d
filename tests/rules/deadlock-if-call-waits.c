// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, *cell;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &win);
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) // wrong
        MPI_Win_lock_all(0, win); // wrong
    MPI_Barrier(MPI_COMM_WORLD); // here
    if (rank == 1) // right
        MPI_Win_lock_all(0, win); // right
    if (rank == 0)
        MPI_Win_unlock(0, win);
    else
        MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
