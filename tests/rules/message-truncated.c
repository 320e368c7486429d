// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int values[4] = {0};
    int room = 2; // wrong
    int room = 4; // right
    if (rank == 0)
        MPI_Send(values, 4, MPI_INT, 1, 0, MPI_COMM_WORLD); // here
    else
        MPI_Recv(values, room, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // here
    MPI_Finalize();
}
