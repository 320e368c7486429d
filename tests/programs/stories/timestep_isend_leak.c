// ranks: 3
// expect: request-not-completed
// Every time step starts a send, and overwrites the request of the last one.
#include <mpi.h>

enum { STEPS = 20, WIDTH = 8 };

int main(int argc, char **argv)
{
    static double edge[STEPS][WIDTH], halo[WIDTH];
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int right = (rank + 1) % size, left = (rank + size - 1) % size;
    for (int step = 0; step < STEPS; step++) {
        MPI_Request request;
        MPI_Isend(edge[step], WIDTH, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &request); // here
        MPI_Recv(halo, WIDTH, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
}
