#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        float sent = 1;
        MPI_Send(&sent, 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
    } else {
        int got;
        MPI_Recv(&got, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%.0f\n", (double)got);
    }
    MPI_Finalize();
    return 0;
}
