// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int values[3] = {1, 2, 3}, sums[2];
    int counts[] = {1 + rank, 2 - rank}; // wrong
    int counts[] = {1, 2}; // right
    MPI_Reduce_scatter(values, sums, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
