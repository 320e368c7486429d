// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int initialized = 0;
    MPI_Initialized(&initialized); // right
    if (!initialized)
        MPI_Init(&argc, &argv); // here
    MPI_Finalize();
}
