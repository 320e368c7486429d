// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int all[size - 1]; // wrong
    int all[size]; // right
    MPI_Allgather(&size, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
