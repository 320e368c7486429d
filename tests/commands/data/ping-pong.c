/* ping-pong BYTES PEER: prints the one-way time between rank 0 and the peer, in microseconds. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, bytes = atoi(argv[1]), peer = atoi(argv[2]);
    char *data = calloc(bytes + 1, 1);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double start = MPI_Wtime();
    if (rank == 0) {
        MPI_Send(data, bytes, MPI_CHAR, peer, 0, MPI_COMM_WORLD);
        MPI_Recv(data, bytes, MPI_CHAR, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%.3f\n", (MPI_Wtime() - start) / 2 * 1e6);
    } else if (rank == peer) {
        MPI_Recv(data, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(data, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    }
    free(data);
    return MPI_Finalize();
}
