// ranks: 1
/* Shows whether the compiler and the launcher work together, and with how many ranks. */
#include "litmus.h"

int main(int argc, char **argv)
{
    int size;
    start(argc, argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        observe("size %d", size);
    MPI_Finalize();
}
