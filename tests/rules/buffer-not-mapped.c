// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    long value = 42;
    MPI_Bcast((void *)value, 1, MPI_LONG, 0, MPI_COMM_WORLD); // wrong
    MPI_Bcast(&value, 1, MPI_LONG, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
