// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int size, steps = 10;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Bcast(&steps, 1, MPI_INT, size, MPI_COMM_WORLD); // wrong
    MPI_Bcast(&steps, 1, MPI_INT, size - 1, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
