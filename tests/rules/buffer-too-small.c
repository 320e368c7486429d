// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, values[4] = {0}, copy[16];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int count = sizeof values; // wrong
    int count = 4; // right
    if (rank == 0)
        MPI_Send(values, count, MPI_INT, 1, 0, MPI_COMM_WORLD); // here
    else
        MPI_Recv(copy, 16, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
