// ranks: 2
// expect: clean
// A flush completes its own thread's transfers, also when another thread began to flush first.
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    int exposed = 42;
    MPI_Win win;
    MPI_Win_create(&exposed, sizeof exposed, sizeof exposed, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
#pragma omp parallel num_threads(4)
    for (int round = 0; round < 500; round++) {
        int fetched = 0;
        MPI_Get(&fetched, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Win_flush_all(win);
        assert(fetched == 42);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
