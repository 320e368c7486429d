// ranks: 8
// Two threads of a client use one reply tag, each with its own server; in round 93 one server is
// down for compaction, both ask the other, and the long reply can meet the short receive
// (truncation).
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    ROUNDS = 140,
    COMPACTION = 93,
    SERVERS = 2,
    LOOKUPS = 2,
    SHORT = 2,
    LONG = 24,
    ASK = 1,
    REPLY = 2
};

static int fixed, round_now;

static int server_for(int thread, int round)
{
    return round == COMPACTION ? 0 : thread;
}

static void *look_up(void *argument)
{
    int thread = *(int *)argument, server = server_for(thread, round_now), reply[LONG];
    if (thread == 1)
        usleep(2000); /* decode the previous batch */
    for (int i = 0; i < LOOKUPS; i++) {
        int ask[3] = {round_now * 10 + i, thread == 0 ? SHORT : LONG,
                      fixed ? REPLY + thread : REPLY};
        MPI_Send(ask, 3, MPI_INT, server, ASK, MPI_COMM_WORLD);
        MPI_Recv(reply, ask[1], MPI_INT, server, ask[2], MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (reply[0] != ask[0] * ask[1]) {
            fprintf(stderr, "round %d: the reply is for another key\n", round_now);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    return NULL;
}

static void serve(int rank, int clients)
{
    int expected = 0, ask[3], reply[LONG];
    for (int thread = 0; thread < 2; thread++)
        expected += server_for(thread, round_now) == rank ? clients * LOOKUPS : 0;
    while (expected-- > 0) {
        MPI_Status status;
        MPI_Recv(ask, 3, MPI_INT, MPI_ANY_SOURCE, ASK, MPI_COMM_WORLD, &status);
        for (int i = 0; i < ask[1]; i++)
            reply[i] = ask[0] * ask[1] + i;
        MPI_Send(reply, ask[1], MPI_INT, status.MPI_SOURCE, ask[2], MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int rank, size, provided, ids[2] = {0, 1};
    fixed = argc > 1 && !strcmp(argv[1], "fixed");
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    if (provided < MPI_THREAD_MULTIPLE)
        MPI_Abort(MPI_COMM_WORLD, 2);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (round_now = 0; round_now < ROUNDS; round_now++) {
        if (rank < SERVERS)
            serve(rank, size - SERVERS);
        else {
            pthread_t prefetcher;
            pthread_create(&prefetcher, NULL, look_up, &ids[1]);
            look_up(&ids[0]);
            pthread_join(prefetcher, NULL);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (rank == 0)
        puts("all lookups done");
    MPI_Finalize();
    return 0;
}
