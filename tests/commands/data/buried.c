/* Rank 0 collects bids, round after round. The argument says which race is buried in that. */
#include <mpi.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 30, RACY_ROUND = 23, HIGH_BID = 1 << 20, MOST_TRIES = 100 };

static void collect(const char *race, int round, int size)
{
    int order = 0;
    for (int i = 1; i < size; i++) {
        int bid;
        MPI_Status status;
        if (i == 1 && strcmp(race, "first") == 0)
            MPI_Recv(&bid, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        else
            MPI_Recv(&bid, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        order = 10 * order + status.MPI_SOURCE;
        if (bid == HIGH_BID && i == 1)
            MPI_Abort(MPI_COMM_WORLD, 1);
    }
    if (strcmp(race, "ordinary") == 0 && round == RACY_ROUND && order / 100 == 43)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Gives up after a time, or in one round after a number of tries. */
static void poll_for_bid(const char *race, int round)
{
    bool counts = strcmp(race, "tries") == 0;
    double start = MPI_Wtime();
    for (int tries = 0, found = 0; !found; tries++) {
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        if (counts ? round == RACY_ROUND && tries > MOST_TRIES : MPI_Wtime() - start > 1)
            MPI_Abort(MPI_COMM_WORLD, 1);
        if (!found)
            usleep(10000);
    }
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = strcmp(argv[1], "few") == 0 ? ROUNDS - 4 : 0; round < ROUNDS; round++) {
        bool bids_high = strcmp(argv[1], "unusual") == 0 && round == RACY_ROUND && rank == 3;
        int bid = bids_high ? HIGH_BID : 1;
        usleep(100 * rank);
        if (rank == 0 && argc > 2)
            poll_for_bid(argv[2], round);
        if (rank == 0)
            collect(argv[1], round, size);
        else
            MPI_Send(&bid, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
