#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, steps = 0, total;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        steps = 10;
        MPI_Bcast(&steps, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    MPI_Allreduce(&steps, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("total %d\n", total);
    MPI_Finalize();
    return 0;
}
