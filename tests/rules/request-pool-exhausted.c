// ranks: 1
// options: --model small-pool
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Request requests[100];
    MPI_Init(&argc, &argv);
    for (int step = 0; step < 100; step++) {
        MPI_Ibarrier(MPI_COMM_WORLD, &requests[step]); // here
        MPI_Wait(&requests[step], MPI_STATUS_IGNORE); // right
    }
    MPI_Waitall(100, requests, MPI_STATUSES_IGNORE); // wrong
    return MPI_Finalize();
}
