/* Three senders run far ahead of rank 0. Usage: ahead ORDER MEBIBYTES */
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 4, DATA = 1, LAST = 2 };
static int data[1 << 18];

static void receive(int source, int *next)
{
    MPI_Status status;
    MPI_Recv(data, 1 << 18, MPI_INT, source, DATA, MPI_COMM_WORLD, &status);
    assert(data[0] == next[status.MPI_SOURCE]);
    next[status.MPI_SOURCE]++;
}

/* Ranks 2 and 3 send side by side, so all is there when the first of them has been drained. */
static void drain(const char *order, int rounds)
{
    int next[RANKS] = {0}, is_any = strcmp(order, "any") == 0;
    double drained[RANKS];
    for (int sender = 1; sender < RANKS; sender++) {
        if (strcmp(order, "last-first") == 0)
            MPI_Recv(NULL, 0, MPI_INT, sender, LAST, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 0; i < rounds; i++)
            receive(sender > 1 && is_any ? MPI_ANY_SOURCE : sender, next);
        drained[sender] = MPI_Wtime();
        assert(!is_any || abs(next[2] - next[3]) <= 1);
    }
    assert(is_any || drained[3] < 1.01 * drained[2]);
}

int main(int argc, char **argv)
{
    int rank, rounds = (int)strtol(argv[2], NULL, 10);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (data[0] = 0; rank > 0 && data[0] < rounds; data[0]++)
        MPI_Send(data, 1 << 18, MPI_INT, 0, DATA, MPI_COMM_WORLD);
    if (rank == 0)
        drain(argv[1], rounds);
    else if (strcmp(argv[1], "last-first") == 0)
        MPI_Send(NULL, 0, MPI_INT, 0, LAST, MPI_COMM_WORLD);

    /* Nobody leaves a collective before another has entered it. */
    double entered = MPI_Wtime(), latest;
    MPI_Allreduce(&entered, &latest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    assert(MPI_Wtime() >= latest);
    MPI_Finalize();
}
