// ranks: 3
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, size, edge = 0, halo;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = rank - 1; // wrong
    int left = rank > 0 ? rank - 1 : MPI_ANY_SOURCE; // right
    MPI_Sendrecv(&edge, 1, MPI_INT, (rank + 1) % size, 0, &halo, 1, MPI_INT, left, 0, // here
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
