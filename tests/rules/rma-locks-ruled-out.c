// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int *memory;
    MPI_Win win;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "no_locks", "true"); // wrong
    MPI_Win_allocate(sizeof(int), 1, info, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, win); // here
    MPI_Win_unlock(1 - rank, win);
    MPI_Win_free(&win);
    MPI_Info_free(&info);
    MPI_Finalize();
}
