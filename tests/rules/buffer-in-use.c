// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int values[8] = {0};
    if (rank == 0) {
        MPI_Request request;
        MPI_Irecv(values, 4, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Recv(values + 3, 4, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // wrong
        MPI_Recv(values + 4, 4, MPI_INT, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // right
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        MPI_Send(values, 4, MPI_INT, 0, 0, MPI_COMM_WORLD);
        MPI_Send(values, 4, MPI_INT, 0, 1, MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
