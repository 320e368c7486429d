// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, -1, 0, &part); // wrong
    MPI_Comm_split(MPI_COMM_WORLD, MPI_UNDEFINED, 0, &part); // right
    MPI_Finalize();
}
