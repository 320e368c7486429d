// ranks: 1
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    void *memory = malloc(64); // wrong
    void *memory; // right
    MPI_Alloc_mem(64, MPI_INFO_NULL, &memory); // right
    MPI_Free_mem(memory); // here
    MPI_Finalize();
}
