// ranks: 2
// allocator: libc
#include <mpi.h>

int main(int argc, char **argv)
{
    int steps = 10;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
#pragma omp parallel private(steps) // wrong
#pragma omp parallel firstprivate(steps) // right
    {
#pragma omp master
        MPI_Bcast(&steps, 1, MPI_INT, 0, MPI_COMM_WORLD); // here
    }
    MPI_Finalize();
}
