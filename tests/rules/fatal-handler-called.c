// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN); // right
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER); // here
    MPI_Finalize();
}
