// ranks: 1
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided); // wrong
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided); // right
#pragma omp parallel num_threads(2)
    {
        int me = omp_get_thread_num(), other;
        MPI_Sendrecv(&me, 1, MPI_INT, 0, me, &other, 1, MPI_INT, 0, 1 - me, MPI_COMM_WORLD, // here
                     MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
}
