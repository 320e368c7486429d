// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, setting = 0, data = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1) // wrong
        MPI_Recv(&data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // wrong
    MPI_Bcast(&setting, 1, MPI_INT, 0, MPI_COMM_WORLD); // here
    if (rank == 1) // right
        MPI_Recv(&data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // right
    if (rank == 0)
        MPI_Send(&data, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}
