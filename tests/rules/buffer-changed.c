// ranks: 1
// options: --no-watch-memory
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    static int values[5000];
    MPI_Request request;
    MPI_Ibcast(values, 5000, MPI_INT, 0, MPI_COMM_WORLD, &request); // here
    values[4999] = 1; // wrong
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    values[4999] = 1; // right
    MPI_Finalize();
}
