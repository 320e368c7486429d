// ranks: 1
#include <mpi.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int *value = NULL; // wrong
    int *value = &argc; // right
    MPI_Bcast(value, 1, MPI_INT, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
