// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int dims[] = {5, 0}; // wrong
    int dims[] = {0, 0}; // right
    MPI_Dims_create(12, 2, dims); // here
    MPI_Finalize();
}
