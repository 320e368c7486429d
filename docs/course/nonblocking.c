#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, number = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        number = 21;
        MPI_Send(&number, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Request request;
        MPI_Irecv(&number, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        int twice = 2 * number;
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        printf("%d\n", twice);
    }
    MPI_Finalize();
    return 0;
}
