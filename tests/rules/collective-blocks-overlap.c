// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int mine[2] = {rank, rank}, all[4], counts[] = {2, 2};
    int places[] = {0, 1}; // wrong
    int places[] = {0, 2}; // right
    MPI_Gatherv(mine, 2, MPI_INT, all, counts, places, MPI_INT, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
