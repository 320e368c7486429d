/* Pairs of ranks trade messages that can often be taken directly, and now and then print, read the
 * clock, or receive out of order. */
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 3000, LONG_COUNT = 50000 };

int main(int argc, char **argv)
{
    static int ball[LONG_COUNT], spare[LONG_COUNT];
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = 0; round < ROUNDS; round++) {
        int count = round % 101 == 0 ? LONG_COUNT : 1 + round % 40, early = round % 211 == 0;
        int peer = round / 7 % 2 ? rank ^ 1 : size - 1 - rank;
        if (round % 2 == rank % 2) {
            MPI_Request request = MPI_REQUEST_NULL;
            ball[count - 1] = round;
            spare[count - 1] = -round;
            if (early)
                MPI_Isend(spare, count, MPI_INT, peer, 1, MPI_COMM_WORLD, &request);
            MPI_Send(ball, count, MPI_INT, peer, 0, MPI_COMM_WORLD);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        } else {
            for (int tag = 0; tag <= early; tag++) {
                MPI_Recv(ball, count, MPI_INT, peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                assert(ball[count - 1] == (tag ? -round : round));
            }
        }
        if (round % (37 + rank) == 0)
            fprintf(round % 3 ? stdout : stderr, "%d in round %d\n", rank, round);
        if (round % 499 == 0)
            printf("%d at %.9f\n", rank, MPI_Wtime());
    }
    MPI_Finalize();
}
