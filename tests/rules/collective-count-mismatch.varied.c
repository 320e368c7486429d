// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int out[2] = {1, 2}, in[2], ones[] = {1, 1}, places[] = {0, 1};
    int expected[] = {rank == 0, 1}; // wrong
    int expected[] = {1, 1}; // right
    MPI_Alltoallv(out, ones, places, MPI_INT, in, expected, places, MPI_INT, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
