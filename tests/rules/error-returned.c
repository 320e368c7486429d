// ranks: 1
// options: --allow-returned-errors
#include <mpi.h>

int main(int argc, char **argv)
{
    int value = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Bcast(&value, 1, MPI_INT, 7, MPI_COMM_WORLD); // wrong
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
