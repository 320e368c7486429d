// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int in;
    if (rank == 0) {
        MPI_Send(&rank, sizeof rank, MPI_BYTE, 1, 0, MPI_COMM_WORLD); // wrong
        MPI_Send(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); // right
    } else {
        MPI_Recv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // here
    }
    MPI_Finalize();
}
