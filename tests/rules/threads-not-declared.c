// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv); // wrong
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0}); // right
    _Atomic int threads = 0;
#pragma omp parallel num_threads(2)
    threads++;
    int sum = threads;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
