// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm); // right
    MPI_Comm_free(&comm); // here
    MPI_Finalize();
}
