// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Datatype real;
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 64, &real); // wrong
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &real); // right
    MPI_Finalize();
}
