// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int length = 12, how = MPI_DISTRIBUTE_CYCLIC, block = 2;
    int grid = 3; // wrong
    int grid = 4; // right
    MPI_Datatype t;
    MPI_Type_create_darray(4, 0, 1, &length, &how, &block, &grid, MPI_ORDER_C, MPI_INT, &t); // here
    MPI_Type_free(&t);
    MPI_Finalize();
}
