// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Aint address;
    MPI_Address(&argc, &address); // wrong
    MPI_Get_address(&argc, &address); // right
    MPI_Finalize();
}
