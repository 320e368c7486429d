// ranks: 2
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int *memory = malloc(64);
    MPI_Win win;
    MPI_Win_create(memory, 64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    free(memory); // wrong
    MPI_Win_free(&win);
    free(memory); // right
    MPI_Finalize();
}
