// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int sum = rank;
    const void *operand = MPI_IN_PLACE; // wrong
    const void *operand = rank == 0 ? MPI_IN_PLACE : &sum; // right
    MPI_Reduce(operand, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
