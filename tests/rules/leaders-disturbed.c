// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int tag = 7; // wrong
    int tag = 8; // right
    MPI_Request request;
    MPI_Isend(&rank, 1, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD, &request);
    MPI_Comm bridge;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 7, &bridge); // here
    int other;
    MPI_Recv(&other, 1, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&bridge);
    MPI_Finalize();
}
