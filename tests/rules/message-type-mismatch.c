// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    float in; // wrong
    MPI_Datatype type = MPI_FLOAT; // wrong
    int in; // right
    MPI_Datatype type = MPI_INT; // right
    if (rank == 0)
        MPI_Send(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); // here
    else
        MPI_Recv(&in, 1, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // here
    MPI_Finalize();
}
