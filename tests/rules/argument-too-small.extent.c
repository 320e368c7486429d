// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    static MPI_Aint lower;
    static int extent; // wrong
    static MPI_Aint extent; // right
    MPI_Init(&argc, &argv);
    MPI_Type_get_extent(MPI_DOUBLE, &lower, (void *)&extent); // here
    MPI_Finalize();
}
