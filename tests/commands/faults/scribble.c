/* Ranks exchange data in several ways. The seed picks a moment, mostly within some MPI call, at
 * which one of them writes over a part of the channel, crashes or is killed. With a second
 * argument it always dies. */
#include "core/wire/channel.h"

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { ROUNDS = 40, LONGEST = 1 << 18, MOST_MICROSECONDS = 400 };
static int rank, size, must_die;
static struct channel *channel;
static uint64_t lane_stride;

static void *find_channel(void)
{
    void *start = NULL;
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "memfd:mpisim"))
            sscanf(line, "%p", &start);
    fclose(maps);
    return start;
}

static void strike(int signal)
{
    char *base = (char *)channel;
    struct lane *lane = (struct lane *)(base + CHANNEL_HEADER_BYTES + rand() % size * lane_stride);
    const struct {
        void *start;
        size_t bytes;
    } parts[] = {
        {channel, sizeof *channel},
        {lane, sizeof *lane},
        {&lane->claimant, 128},
        {&lane->read, 8},
        {&lane->box, 8},
        {&lane->box, sizeof lane->box},
        {&lane->log[(lane->written - 1) % lane->capacity], sizeof *lane->log},
        {base + (lane->returns ? lane->returns : channel->used - 16384), 64},
        {base, channel->used},
    };
    size_t pick = (size_t)rand() % (COUNT_OF(parts) + 2);
    if (must_die || pick >= COUNT_OF(parts))
        raise(pick % 2 ? SIGKILL : SIGSEGV);
    size_t offset = (size_t)rand() % parts[pick].bytes / 4 * 4;
    size_t bytes = (size_t)smaller(4 << rand() % 12, (int64_t)(parts[pick].bytes - offset));
    for (int style = rand() % 3; bytes > 0; bytes--)
        ((char *)parts[pick].start)[offset++] = (char)(style == 0 ? 0 : style == 1 ? -1 : rand());
}

static void exchange(int bytes, MPI_Win window)
{
    static char out[LONGEST], in[LONGEST];
    MPI_Request requests[2];
    MPI_Irecv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, bytes, MPI_BYTE, (rank + 1) % size, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Sendrecv(out, bytes, MPI_BYTE, (rank + 1) % size, 1, in, bytes, MPI_BYTE,
                 (rank + size - 1) % size, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(out, in, bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    if (window != MPI_WIN_NULL) {
        MPI_Put(out, 100, MPI_BYTE, (rank + 1) % size, 0, 100, MPI_BYTE, window);
        MPI_Win_fence(0, window);
    }
}

int main(int argc, char **argv)
{
    static char exposed[100];
    MPI_Win window = MPI_WIN_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    channel = find_channel();
    lane_stride = lane_bytes(((struct lane *)((char *)channel + CHANNEL_HEADER_BYTES))->capacity);
    must_die = argc > 2;
    srand((unsigned)atoi(argv[1]));
    if (rand() % 2) {
        MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_fence(0, window);
    }
    int culprit = rand() % size, fatal_round = rand() % (ROUNDS / 2);
    signal(SIGALRM, strike);
    for (int round = 0; round < ROUNDS; round++) {
        if (rank == culprit && round == fatal_round)
            setitimer(ITIMER_REAL,
                      &(struct itimerval){.it_value.tv_usec = 1 + rand() % MOST_MICROSECONDS},
                      NULL);
        exchange(LONGEST >> round % 4 * 5, window);
    }
    while (must_die && rank == culprit)
        continue;
    if (window != MPI_WIN_NULL)
        MPI_Win_free(&window);
    MPI_Finalize();
}
