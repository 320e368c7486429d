// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int *memory;
    MPI_Win win;
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_lock(0, MPI_LOCK_SHARED, 0, win); // wrong
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win); // right
    MPI_Win_unlock(0, win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
