// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int all[2], counts[] = {1, 1}, places[] = {0, 1};
    MPI_Request request;
    MPI_Iallgatherv(&rank, 1, MPI_INT, all, counts, places, MPI_INT, MPI_COMM_WORLD, &request); // here
    counts[0] = 0; // wrong
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    counts[0] = 0; // right
    MPI_Finalize();
}
