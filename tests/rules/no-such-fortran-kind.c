// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Datatype real;
    MPI_Type_create_f90_real(64, MPI_UNDEFINED, &real); // wrong
    MPI_Type_create_f90_real(15, MPI_UNDEFINED, &real); // right
    MPI_Finalize();
}
