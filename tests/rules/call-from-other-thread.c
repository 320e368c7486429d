// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
#pragma omp parallel num_threads(2)
    {
#pragma omp single // wrong
#pragma omp master // right
        MPI_Barrier(MPI_COMM_WORLD); // here
    }
    MPI_Finalize();
}
