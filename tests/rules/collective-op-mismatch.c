// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int best;
    MPI_Allreduce(&rank, &best, 1, MPI_INT, rank ? MPI_MAX : MPI_MIN, MPI_COMM_WORLD); // wrong
    MPI_Allreduce(&rank, &best, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
