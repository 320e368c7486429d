// ranks: 3
// mode: explore
// expect: clean
/* Rank 0's second receive ends only after its first has a message, so by then rank 2 has sent one,
 * and has posted the receive for the ready send. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, value;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Rsend(&rank, 1, MPI_INT, 2, 1, MPI_COMM_WORLD);
    } else {
        if (rank == 2)
            MPI_Irecv(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &request);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
