// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int size = 10, length = 0, start = 0;
    MPI_Datatype none;
    MPI_Type_create_subarray(1, &size, &length, &start, MPI_ORDER_C, MPI_INT, &none); // wrong
    MPI_Type_contiguous(0, MPI_INT, &none); // right
    MPI_Type_free(&none);
    MPI_Finalize();
}
