/* Rank 0 takes messages from the others in every way that has a choice, and prints what it saw.
 * With an argument, the run ends badly in that way. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define ANY MPI_ANY_SOURCE
#define IGNORE MPI_STATUS_IGNORE

enum { SENDERS = 3, LARGE_TAG = 98, UNSENT_TAG = 99, LARGE = 1 << 18 };

static int got[SENDERS], large[LARGE];

/* Each takes one message from every sender, and returns how many of its polls failed. */
typedef long way(int tag);

static long receive(int tag)
{
    MPI_Recv(got, 1, MPI_INT, MPI_PROC_NULL, tag, WORLD, IGNORE);
    MPI_Recv(got, 1, MPI_INT, 2, tag, WORLD, IGNORE);
    MPI_Recv(got + 1, 1, MPI_INT, ANY, tag, WORLD, IGNORE);
    MPI_Sendrecv(got, 1, MPI_INT, MPI_PROC_NULL, 0, got + 2, 1, MPI_INT, ANY, tag, WORLD, IGNORE);
    return 0;
}

static long probe(int tag)
{
    MPI_Status status;
    MPI_Probe(ANY, tag, WORLD, &status);
    MPI_Recv(got, 1, MPI_INT, status.MPI_SOURCE, tag, WORLD, IGNORE);

    long misses = -2;
    for (int flag = 0; !flag; misses++)
        MPI_Iprobe(ANY, tag, WORLD, &flag, &status);
    MPI_Recv(got + 1, 1, MPI_INT, status.MPI_SOURCE, tag, WORLD, IGNORE);

    MPI_Message message;
    MPI_Request request;
    for (int flag = 0; !flag; misses++)
        MPI_Improbe(ANY, tag, WORLD, &flag, &message, IGNORE);
    MPI_Imrecv(got + 2, 1, MPI_INT, &message, &request);
    for (int flag = 0; !flag;)
        MPI_Test(&request, &flag, IGNORE);
    return misses;
}

/* The first request is null, and the last one is complete from the start. */
static void post_named(int tag, MPI_Request requests[SENDERS + 2])
{
    static int values[SENDERS];
    requests[0] = MPI_REQUEST_NULL;
    for (int i = 1; i <= SENDERS; i++)
        MPI_Irecv(&values[i - 1], 1, MPI_INT, i, tag, WORLD, &requests[i]);
    MPI_Isend(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[SENDERS + 1]);
}

static long complete_any(int tag)
{
    MPI_Request requests[SENDERS + 2];
    post_named(tag, requests);
    long misses = 0;
    for (int count = 0, index, flag = 1; count < SENDERS; misses += !flag) {
        if (tag % 2)
            MPI_Waitany(SENDERS + 2, requests, &index, IGNORE);
        else
            MPI_Testany(SENDERS + 2, requests, &index, &flag, IGNORE);
        if (flag && index <= SENDERS)
            got[count++] = index;
    }
    MPI_Waitall(SENDERS + 2, requests, MPI_STATUSES_IGNORE);
    return misses;
}

static long complete_some(int tag)
{
    MPI_Request requests[SENDERS + 2];
    post_named(tag, requests);
    long calls = 0;
    for (int count = 0, some, indices[SENDERS + 2]; count < SENDERS; calls++) {
        if (tag % 2)
            MPI_Waitsome(SENDERS + 2, requests, &some, indices, MPI_STATUSES_IGNORE);
        else
            MPI_Testsome(SENDERS + 2, requests, &some, indices, MPI_STATUSES_IGNORE);
        for (int i = 0; i < some; i++)
            if (indices[i] <= SENDERS)
                got[count++] = indices[i];
    }
    return calls;
}

static long test(int tag)
{
    MPI_Request requests[SENDERS];
    for (int i = 0; i < SENDERS; i++)
        MPI_Irecv(&got[i], 1, MPI_INT, ANY, tag, WORLD, &requests[i]);
    long misses = -3;
    for (int flag = 0; !flag; misses++)
        MPI_Request_get_status(requests[0], &flag, IGNORE);
    for (int flag = 0; !flag; misses++)
        MPI_Test(&requests[1], &flag, IGNORE);
    for (int flag = 0; !flag; misses++)
        MPI_Testall(SENDERS, requests, &flag, MPI_STATUSES_IGNORE);
    return misses;
}

static long persist(int tag)
{
    int value, index;
    MPI_Request requests[SENDERS];
    MPI_Recv_init(&value, 1, MPI_INT, ANY, tag, WORLD, &requests[0]);
    for (int i = 1; i < SENDERS; i++)
        MPI_Recv_init(&got[i], 1, MPI_INT, ANY, tag, WORLD, &requests[i]);
    MPI_Start(requests);
    MPI_Waitany(SENDERS, requests, &index, IGNORE);
    got[0] = value;
    MPI_Startall(SENDERS - 1, requests + 1);
    MPI_Waitany(SENDERS, requests, &index, IGNORE);
    MPI_Waitall(SENDERS, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < SENDERS; i++)
        MPI_Request_free(&requests[i]);
    return index;
}

/* Returns how many cancels won. */
static long cancel(int tag)
{
    long wins = 0;
    for (int i = 0, cancelled; i < SENDERS; i++) {
        MPI_Request request;
        MPI_Status status;
        MPI_Irecv(&got[i], 1, MPI_INT, ANY, tag, WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        if (cancelled)
            MPI_Recv(&got[i], 1, MPI_INT, ANY, tag, WORLD, IGNORE);
        wins += cancelled;
    }
    return wins;
}

/* More polls than the simulator would bother to answer one by one. */
static long poll_long(int tag)
{
    int flag;
    for (int i = 0; i < 3000; i++)
        MPI_Iprobe(ANY, UNSENT_TAG, WORLD, &flag, IGNORE);
    return probe(tag);
}

static void dawdle(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    usleep(now.tv_nsec / 1000 % 300);
}

static void end_badly(const char *how, int rank)
{
    MPI_Request request;
    if (strcmp(how, "crash") == 0 && rank == 0)
        abort();
    if (strcmp(how, "send") == 0 && rank < 2) {
        MPI_Send(large, LARGE, MPI_INT, !rank, LARGE_TAG, WORLD);
        MPI_Recv(large, LARGE, MPI_INT, !rank, LARGE_TAG, WORLD, IGNORE);
    }
    if (strcmp(how, "collective") == 0) {
        if (rank == 1)
            MPI_Recv(got, 1, MPI_INT, 0, LARGE_TAG, WORLD, IGNORE);
        MPI_Bcast(large, LARGE, MPI_INT, 0, WORLD);
        if (rank == 0)
            MPI_Send(got, 1, MPI_INT, 1, LARGE_TAG, WORLD);
    }
    /* The wildcard takes the message that the other receive needs. By default it would not. */
    if (strcmp(how, "stolen") == 0 && rank == 0) {
        MPI_Irecv(got, 1, MPI_INT, ANY, LARGE_TAG, WORLD, &request);
        MPI_Recv(got + 1, 1, MPI_INT, SENDERS, LARGE_TAG, WORLD, IGNORE);
        MPI_Wait(&request, IGNORE);
    } else if (strcmp(how, "stolen") == 0 && rank != 2) {
        if (rank == 1 && getenv("MPISIM_RECORD"))
            pause();
        MPI_Send(&rank, 1, MPI_INT, 0, LARGE_TAG, WORLD);
    }
    if (strcmp(how, "test") == 0 && rank < 2) {
        MPI_Isend(large, LARGE, MPI_INT, !rank, LARGE_TAG, WORLD, &request);
        for (int flag = 0; !flag;)
            MPI_Test(&request, &flag, IGNORE);
        MPI_Recv(large, LARGE, MPI_INT, !rank, LARGE_TAG, WORLD, IGNORE);
    }
}

int main(int argc, char **argv)
{
    static way *const ways[] = {receive,       probe, complete_any, complete_any, complete_some,
                                complete_some, test,  persist,      cancel,       poll_long};
    int rank, count = argc > 1 ? 1 : sizeof ways / sizeof *ways;
    char line[80] = "";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    if (rank == 0 && fgets(line, sizeof line, stdin))
        printf("read %s", line);
    MPI_Barrier(WORLD);
    for (int tag = 0; tag < count; tag++) {
        if (rank > 0) {
            dawdle();
            MPI_Send(&rank, 1, MPI_INT, 0, tag, WORLD);
            continue;
        }
        long number = ways[tag](tag);
        printf("way %d: %d %d %d, %ld\n", tag, got[0], got[1], got[2], number);
        fflush(stdout);
    }
    if (argc > 1)
        end_badly(argv[1], rank);
    MPI_Finalize();
}
