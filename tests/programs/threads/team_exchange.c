// ranks: 3
// expect: clean
// Each thread has a ring and a communicator of its own; later they take turns on one.
#include <assert.h>
#include <mpi.h>
#include <omp.h>

enum { THREADS = 4, ROUNDS = 100 };

int main(int argc, char **argv)
{
    int rank, size, turns = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm comms[THREADS];
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);

#pragma omp parallel num_threads(THREADS)
    {
        int me = omp_get_thread_num();
        for (int round = 0; round < ROUNDS; round++) {
            int value = me * round + rank;
            MPI_Sendrecv_replace(&value, 1, MPI_INT, (rank + 1) % size, me,
                                 (rank + size - 1) % size, me, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comms[me]);
            assert(value == size * me * round + size * (size - 1) / 2);
        }
        MPI_Comm_free(&comms[me]);
#pragma omp barrier
#pragma omp critical
        {
            turns++;
            MPI_Allreduce(MPI_IN_PLACE, &turns, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        }
    }
    assert(turns == THREADS);
    MPI_Finalize();
}
