// ranks: 1
// allocator: libc
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int *values;
    MPI_Init(&argc, &argv);
    MPI_Alloc_mem(400, MPI_INFO_NULL, &values); // here
    free(values); // wrong
    MPI_Free_mem(values); // right
    MPI_Finalize();
}
