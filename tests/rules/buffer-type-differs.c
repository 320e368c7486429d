// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    float values[4] = {0};
    MPI_Bcast(values, 4, MPI_INT, 0, MPI_COMM_WORLD); // wrong
    MPI_Bcast(values, 4, MPI_FLOAT, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
