// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    void *memory;
    MPI_Alloc_mem((MPI_Aint)1 << 60, MPI_INFO_NULL, &memory); // wrong
    MPI_Alloc_mem((MPI_Aint)1 << 6, MPI_INFO_NULL, &memory); // right
    MPI_Free_mem(memory);
    MPI_Finalize();
}
