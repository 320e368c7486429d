// ranks: 2
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm comms[2] = {MPI_COMM_WORLD, MPI_COMM_WORLD};
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]); // right
    if (rank == 0) {
#pragma omp parallel num_threads(2)
        MPI_Barrier(comms[omp_get_thread_num()]); // here
    } else {
        MPI_Barrier(comms[0]);
        MPI_Barrier(comms[1]);
    }
    MPI_Comm_free(&comms[1]); // right
    MPI_Finalize();
}
