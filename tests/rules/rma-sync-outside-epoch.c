// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    int *memory;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Win_allocate(4, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, win); // right
    MPI_Win_sync(win); // here
    MPI_Win_unlock_all(win); // right
    MPI_Win_free(&win);
    MPI_Finalize();
}
