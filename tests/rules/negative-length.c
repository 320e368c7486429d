// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Datatype column;
    MPI_Type_vector(8, -1, 8, MPI_DOUBLE, &column); // wrong
    MPI_Type_vector(8, 1, 8, MPI_DOUBLE, &column); // right
    MPI_Type_free(&column);
    MPI_Finalize();
}
