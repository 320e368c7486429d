// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, value = 1;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request); // here
        MPI_Request_free(&request); // here
        MPI_Barrier(MPI_COMM_WORLD);
        value = 2; // here
    } else {
        MPI_Barrier(MPI_COMM_WORLD); // wrong
        MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD); // right
    }
    MPI_Finalize();
}
