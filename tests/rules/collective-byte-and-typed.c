// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int count = 7;
    if (rank == 0)
        MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD); // here
    else
        MPI_Bcast(&count, sizeof count, MPI_BYTE, 0, MPI_COMM_WORLD); // wrong
    MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
