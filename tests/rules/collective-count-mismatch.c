// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int all[4];
    MPI_Gather(&rank, 1, MPI_INT, all, 2, MPI_INT, 0, MPI_COMM_WORLD); // wrong
    MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
