// ranks: 3
// mode: explore
// expect: clean
/* Rank 0 keeps two wildcard receives posted, and each sender has one credit. So a ready send always
 * finds a receive, though perhaps one that its sender has not heard of. */
#include <mpi.h>
#include <unistd.h>

enum { ROUNDS = 2, DATA = 0, CREDIT = 1 };

int main(int argc, char **argv)
{
    int rank, values[2 * ROUNDS], sent[3] = {0}, posted = 0;
    MPI_Request requests[2 * ROUNDS];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (; rank == 0 && posted < 2; posted++)
        MPI_Irecv(&values[posted], 1, MPI_INT, MPI_ANY_SOURCE, DATA, MPI_COMM_WORLD,
                  &requests[posted]);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < 2 * ROUNDS; i++) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        if (++sent[values[i]] == ROUNDS)
            continue;
        MPI_Irecv(&values[posted], 1, MPI_INT, MPI_ANY_SOURCE, DATA, MPI_COMM_WORLD,
                  &requests[posted]);
        posted++;
        MPI_Send(NULL, 0, MPI_INT, values[i], CREDIT, MPI_COMM_WORLD);
    }
    for (int round = 0; rank > 0 && round < ROUNDS; round++) {
        if (rank == 2)
            usleep(1000);
        if (round > 0)
            MPI_Recv(NULL, 0, MPI_INT, 0, CREDIT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Rsend(&rank, 1, MPI_INT, 0, DATA, MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
