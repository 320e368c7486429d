// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int edge = 0, halo;
    for (int step = 0; step < 20; step++) {
        MPI_Request request;
        MPI_Isend(&edge, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); // here
        MPI_Recv(&halo, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE); // right
    }
    MPI_Finalize();
}
