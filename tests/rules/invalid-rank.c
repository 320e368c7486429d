// ranks: 3
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, size, edge = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int right = rank + 1; // wrong
    int right = rank + 1 < size ? rank + 1 : MPI_PROC_NULL; // right
    if (rank > 0)
        MPI_Recv(&edge, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&edge, 1, MPI_INT, right, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
