// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, mine = 1, sum = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const void *from = rank == 0 ? MPI_IN_PLACE : &mine; // wrong
    const void *from = &mine; // right
    MPI_Allreduce(from, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
