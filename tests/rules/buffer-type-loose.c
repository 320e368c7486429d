// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    unsigned largest = 1;
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD); // wrong
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_UNSIGNED, MPI_MAX, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
