// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int size;
    MPI_Comm_remote_size(MPI_COMM_WORLD, &size); // wrong
    MPI_Comm_size(MPI_COMM_WORLD, &size); // right
    MPI_Finalize();
}
