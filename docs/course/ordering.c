#include <mpi.h>
#include <stdio.h>

enum { SIZE_TAG = 0, CHECKSUM_TAG = 0 };

int main(int argc, char **argv)
{
    int rank, size, checksum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        size = 3;
        checksum = 42;
        MPI_Send(&size, 1, MPI_INT, 1, SIZE_TAG, MPI_COMM_WORLD);
        MPI_Send(&checksum, 1, MPI_INT, 1, CHECKSUM_TAG, MPI_COMM_WORLD);
    } else {
        MPI_Request requests[2];
        MPI_Irecv(&checksum, 1, MPI_INT, 0, CHECKSUM_TAG, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&size, 1, MPI_INT, 0, SIZE_TAG, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        printf("size %d, checksum %d\n", size, checksum);
    }
    MPI_Finalize();
    return 0;
}
