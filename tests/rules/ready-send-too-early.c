// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int value = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Irecv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Barrier(MPI_COMM_WORLD); // right
    if (rank == 1)
        MPI_Rsend(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); // here
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
