// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int value = 7;
    if (rank == 0) // wrong
        MPI_Barrier(MPI_COMM_WORLD); // wrong
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); // here
    if (rank != 0) // wrong
        MPI_Barrier(MPI_COMM_WORLD); // wrong
    MPI_Barrier(MPI_COMM_WORLD); // right
    MPI_Finalize();
}
