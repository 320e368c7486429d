// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    void *handle = MPI_INT; // wrong
    void *handle = MPI_COMM_WORLD; // right
    MPI_Barrier(handle); // here
    MPI_Finalize();
}
