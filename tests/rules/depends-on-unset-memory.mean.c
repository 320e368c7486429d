// ranks: 2
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int own = -3000000, total;
    MPI_Init(&argc, &argv);
    MPI_Reduce(&own, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); // wrong
    MPI_Allreduce(&own, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // right
    printf("%.1f\n", total / 2.0); // here
    MPI_Finalize();
}
