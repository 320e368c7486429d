// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int yes = -1, no = 0; // wrong
    int yes = 1, no = 0; // right
    MPI_Abi_set_fortran_booleans(sizeof yes, &yes, &no); // here
    MPI_Finalize();
}
