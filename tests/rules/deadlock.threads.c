// ranks: 1
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
#pragma omp parallel num_threads(2)
    {
        int other = 1 - omp_get_thread_num(), item;
#pragma omp critical // wrong
        MPI_Sendrecv(&other, 1, MPI_INT, 0, other, &item, 1, MPI_INT, 0, 1 - other, MPI_COMM_WORLD, // here
                     MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
}
