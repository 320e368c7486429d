// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm comm, copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    copy = comm;
    MPI_Barrier(copy); // right
    MPI_Comm_free(&comm);
    MPI_Barrier(copy); // wrong
    MPI_Finalize();
}
