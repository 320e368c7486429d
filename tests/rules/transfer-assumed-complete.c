// ranks: 2
// options: --no-watch-memory
#include <mpi.h>

enum { COUNT = 100000 };

int main(int argc, char **argv)
{
    static int data[COUNT] = {42};
    int rank, *memory;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof data, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_lock_all(0, win);
    if (rank == 0) {
        MPI_Put(data, COUNT, MPI_INT, 1, 0, COUNT, MPI_INT, win); // here
        MPI_Win_flush(1, win); // right
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1 && memory[0] != 42)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
