// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm line;
    int dims[] = {0}, periods[] = {0};
    MPI_Dims_create(2, 1, dims); // right
    MPI_Cart_create(MPI_COMM_WORLD, 1, dims, periods, 0, &line); // here
    MPI_Comm_free(&line);
    MPI_Finalize();
}
