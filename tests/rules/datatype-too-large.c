// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Datatype strided;
    MPI_Type_create_hvector(16, 1, 1L << 60, MPI_INT, &strided); // wrong
    MPI_Type_create_hvector(16, 1, 1L << 6, MPI_INT, &strided); // right
    MPI_Type_free(&strided);
    MPI_Finalize();
}
