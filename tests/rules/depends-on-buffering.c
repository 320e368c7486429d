// ranks: 2
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD); // wrong
        MPI_Ssend(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD); // right
        if (MPI_Wtime() < 1)
            MPI_Abort(MPI_COMM_WORLD, 1);
    } else {
        sleep(1);
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
}
