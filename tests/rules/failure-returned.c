// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    void *memory;
    MPI_Aint size = (MPI_Aint)1 << 60; // wrong
    MPI_Aint size = 4096; // right
    if (MPI_Alloc_mem(size, MPI_INFO_NULL, &memory) == MPI_SUCCESS) // here
        MPI_Free_mem(memory);
    MPI_Finalize();
}
