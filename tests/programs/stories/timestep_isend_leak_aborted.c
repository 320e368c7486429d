// ranks: 3
// expect: requests-piling-up
// The same leak, in a run that is aborted and so never reaches MPI_Finalize.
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
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Abort(MPI_COMM_WORLD, 1);
}
