// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    void *memory;
    MPI_Alloc_mem(-64, MPI_INFO_NULL, &memory); // wrong
    MPI_Alloc_mem(64, MPI_INFO_NULL, &memory); // right
    MPI_Free_mem(memory);
    MPI_Finalize();
}
