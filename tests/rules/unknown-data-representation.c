// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Aint size;
    MPI_Pack_external_size("External32", 4, MPI_INT, &size); // wrong
    MPI_Pack_external_size("external32", 4, MPI_INT, &size); // right
    MPI_Finalize();
}
