// ranks: 3
// expect: exit-without-finalize
// Rank 1 returns after the reduction, and leaves the others in MPI_Finalize.
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // here
    if (rank == 1)
        return 0;
    MPI_Finalize();
}
