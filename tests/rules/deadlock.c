// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int other = 1 - rank, in;
    MPI_Recv(&in, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // wrong
    MPI_Request request;
    MPI_Isend(&rank, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
    MPI_Recv(&in, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // right
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
