// ranks: 1
#include <mpi.h>

__attribute__((noinline)) static void start(MPI_Request *request)
{
    int values[4] = {1, 2, 3, 4}; // wrong
    static int values[4] = {1, 2, 3, 4}; // right
    MPI_Ibcast(values, 4, MPI_INT, 0, MPI_COMM_WORLD, request); // here
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Request request;
    start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
