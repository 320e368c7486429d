// ranks: 2
// expect: clean
// Each thread writes its own cell again and again. A flush by one completes the others' puts too.
#include <assert.h>
#include <mpi.h>
#include <omp.h>

enum { THREADS = 4, ROUNDS = 3 };

int main(int argc, char **argv)
{
    int rank, *cells;
    MPI_Win win;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(THREADS * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells,
                     &win);
    MPI_Win_lock_all(0, win);
#pragma omp parallel num_threads(THREADS)
    for (int round = 0; round < ROUNDS; round++) {
        int cell = omp_get_thread_num(), copy;
        MPI_Put(&round, 1, MPI_INT, 1 - rank, cell, 1, MPI_INT, win);
        MPI_Win_flush(1 - rank, win);
        MPI_Get(&copy, 1, MPI_INT, 1 - rank, cell, 1, MPI_INT, win);
        MPI_Win_flush_local_all(win);
        assert(copy == round);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
