// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int needed = 4; // wrong
    int needed = 2; // right
    if (size < needed)
        MPI_Abort(MPI_COMM_WORLD, 7); // here
    MPI_Finalize();
}
