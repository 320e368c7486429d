// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int step = 0; step < 20; step++) {
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_WORLD, &copy); // here
        MPI_Barrier(copy);
        MPI_Comm_free(&copy); // right
    }
    MPI_Finalize(); // right
}
