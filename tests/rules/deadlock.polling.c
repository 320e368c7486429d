// ranks: 4
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int value = 0, done = 0;
    if (rank == 0) {
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, 1, 5, MPI_COMM_WORLD, &request);
        while (!done)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE); // here
    }
    if (rank == 1) // right
        MPI_Send(&value, 1, MPI_INT, 0, 5, MPI_COMM_WORLD); // right
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
}
