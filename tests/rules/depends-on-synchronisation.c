// ranks: 3
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, step = 1;
    MPI_Status status;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 2) {
        sleep(1);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        if (status.MPI_SOURCE != 2)
            MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Bcast(&step, 1, MPI_INT, 0, MPI_COMM_WORLD); // here
    MPI_Barrier(MPI_COMM_WORLD); // right
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    else if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);
    MPI_Finalize();
}
