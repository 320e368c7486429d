/* choices NAME [NUMBER]: small programs whose behaviours are known, one for each kind of choice.
 * Those that end in a failed check pass in the default run. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, number;

static void put(int to, int tag)
{
    MPI_Send(&rank, 1, MPI_INT, to, tag, WORLD);
}

static int get(int from, int tag)
{
    int value;
    MPI_Recv(&value, 1, MPI_INT, from, tag, WORLD, IGNORE);
    return value;
}

static void require(int condition)
{
    if (!condition)
        MPI_Abort(WORLD, 7);
}

/* Returns the senders, in their order, as digits. */
static long fan_in(void)
{
    long order = 0;
    if (rank > 0)
        put(0, 0);
    for (int i = 1; rank == 0 && i < size; i++)
        order = order % 100000000 * 10 + get(MPI_ANY_SOURCE, 0) % 10;
    return order;
}

static void quiet(void)
{
    fan_in();
}

static void order(void)
{
    long seen = fan_in();
    if (rank == 0)
        printf("order %ld at %.9f\n", seen, number ? MPI_Wtime() : 0);
}

static void forbidden_order(void)
{
    long seen = fan_in();
    if (rank == 0)
        printf("order %ld\n", seen);
    require(seen != number);
}

/* Two ranks of many have to be out of place. */
static void two_late(void)
{
    int seen[64] = {0};
    if (rank > 0)
        put(0, 0);
    for (int i = 1; rank == 0 && i < size; i++)
        seen[get(MPI_ANY_SOURCE, 0)] = i;
    require(rank > 0 || seen[size - 1] > size / 2 || seen[size - 2] > size / 2 + 8);
}

/* Rank 2 sends only after a race of its own, long after rank 1. */
static void late_sender(void)
{
    if (rank == 0) {
        require(get(MPI_ANY_SOURCE, 0) != 2);
        MPI_Sendrecv_replace(&number, 1, MPI_INT, 2, 2, 2, 0, WORLD, IGNORE);
    } else if (rank == 2) {
        int first = get(MPI_ANY_SOURCE, 1);
        get(MPI_ANY_SOURCE, 1);
        if (first == 4)
            put(0, 0);
        get(0, 2);
        if (first != 4)
            put(0, 0);
    } else {
        put(rank == 1 ? 0 : 2, rank != 1);
    }
}

static void polling_loops(void)
{
    for (int round = 0; round < 20; round++) {
        int value, flag = 0;
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 0, WORLD, &request);
        put(1 - rank, 0);
        while (!flag)
            MPI_Test(&request, &flag, IGNORE);
    }
}

static void counts_on_waiting(void)
{
    int flag = 0, rounds = 0;
    if (rank == 1)
        put(0, 0);
    for (; rank == 0 && !flag; rounds++)
        MPI_Iprobe(1, 0, WORLD, &flag, IGNORE);
    require(rounds != 1);
    if (rank == 0)
        get(1, 0);
}

static void gives_up(void)
{
    int flag = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 1)
        MPI_Isend(&rank, 1, MPI_INT, 0, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    for (int tries = 0; rank == 0 && !flag && tries < number; tries++)
        MPI_Iprobe(1, 0, WORLD, &flag, IGNORE);
    require(rank == 1 || flag);
    if (rank == 0)
        get(1, 0);
    MPI_Wait(&request, IGNORE);
}

static void completions(void)
{
    int values[3], indices[3], count = 1;
    MPI_Request requests[3];
    if (rank > 0)
        put(0, 0);
    for (int i = 0; rank == 0 && i < 3; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, i + 1, 0, WORLD, &requests[i]);
    for (int done = 0; rank == 0 && done < 3; done += count) {
        if (number)
            MPI_Waitsome(3, requests, &count, indices, MPI_STATUSES_IGNORE);
        else
            MPI_Waitany(3, requests, indices, IGNORE);
    }
}

static void cancel(void)
{
    int value, cancelled;
    MPI_Request request;
    MPI_Status status;
    if (rank == 1) {
        put(0, 0);
        return;
    }
    MPI_Irecv(&value, 1, MPI_INT, 1, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    require(cancelled);
    get(1, 0);
}

/* With different tags, the order of the starts cannot matter. */
static void startall(void)
{
    int values[2] = {0, 1};
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++) {
        if (rank == 0)
            MPI_Send_init(&values[i], 1, MPI_INT, 1, i * number, WORLD, &requests[i]);
        else
            MPI_Recv_init(&values[i], 1, MPI_INT, 0, i * number, WORLD, &requests[i]);
    }
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    require(values[0] == 0);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* Safe with no buffering and with all, but not if only rank 0's first send is buffered. */
static void mixed_buffering(void)
{
    if (rank == 0) {
        put(1, 0);
        put(2, 0);
    } else if (rank == 1) {
        put(2, 0);
        get(0, 0);
    } else if (get(MPI_ANY_SOURCE, 0) == 1) {
        get(0, 0);
    } else {
        put(1, 1);
        get(1, 0);
    }
    if (rank == 2)
        put(1, 2);
    MPI_Status status;
    if (rank == 1 && MPI_Recv(&number, 1, MPI_INT, 2, MPI_ANY_TAG, WORLD, &status) == 0 &&
        status.MPI_TAG == 1)
        get(2, 2);
}

/* The deadlock lies further back than the search keeps steps. */
static void early_exchange(void)
{
    put(1 - rank, 0);
    get(1 - rank, 0);
    for (int round = 0; round < 30000; round++) {
        if (rank == 0)
            put(1, 1);
        get(1 - rank, 1);
        if (rank == 1)
            put(0, 1);
    }
}

static void reads_input(void)
{
    long seen = fan_in();
    long forbidden = 0;
    if (rank == 0 && scanf("%ld", &forbidden) == 1)
        printf("read %ld\n", forbidden);
    require(rank > 0 || seen != forbidden);
}

static void by_itself(void)
{
    unsigned tag = 0;
    require(getentropy(&tag, sizeof tag) == 0);
    tag %= 30000;
    MPI_Bcast(&tag, 1, MPI_UNSIGNED, 0, WORLD);
    if (rank > 0)
        put(0, (int)tag);
    for (int i = 1; rank == 0 && i < size; i++)
        get(MPI_ANY_SOURCE, (int)tag);
}

/* Rank 1 always gets the same replies, and learns of the race only through a file. */
static void through_file(void)
{
    long seen = fan_in();
    FILE *file = rank == 0 && seen == number ? fopen("marker", "w") : NULL;
    if (file)
        fclose(file);
    MPI_Barrier(WORLD);
    require(rank != 1 || access("marker", F_OK) != 0 || unlink("marker") != 0);
}

/* Two of the three requests need no partner. `number` % 10 is the one that must not come first. */
static void locals(void)
{
    static char room[MPI_BSEND_OVERHEAD + sizeof(int)];
    int got, nothing, first = -1, indices[3], bytes;
    void *address;
    MPI_Request requests[3];
    MPI_Buffer_attach(room, sizeof room);
    MPI_Irecv(&nothing, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[0]);
    MPI_Ibsend(&rank, 1, MPI_INT, !rank, 0, WORLD, &requests[1]);
    MPI_Irecv(&got, 1, MPI_INT, !rank, 0, WORLD, &requests[2]);
    for (int done = 0, count = 1; rank == 0 && done < 3; done += count) {
        if (number < 10)
            MPI_Waitany(3, requests, indices, MPI_STATUS_IGNORE);
        else
            MPI_Waitsome(3, requests, &count, indices, MPI_STATUSES_IGNORE);
        first = done == 0 ? indices[0] : first;
        for (int i = 0; i < count; i++)
            printf("%d%c", indices[i], i + 1 < count ? '+' : '\n');
    }
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Buffer_detach(&address, &bytes);
    require(first != number % 10);
}

/* Virtual time, and so the default of each choice, is another in every run. */
static void dawdles(void)
{
    unsigned char pause = 0;
    require(getentropy(&pause, sizeof pause) == 0);
    usleep(pause);
    require(fan_in() != number || rank > 0);
}

/* The receiver wants the last message first, so far on that the replay has to catch up. */
static void last_first(void)
{
    for (int tag = 0; rank > 0 && tag < number; tag++)
        put(0, tag);
    for (int tag = number; rank == 0 && tag-- > 0;)
        for (int i = 1; i < size; i++)
            get(MPI_ANY_SOURCE, tag);
}

/* Only the time of the barrier's end tells rank 1 which message came first. */
static void through_time(void)
{
    long seen = fan_in();
    if (rank == 0 && seen == number)
        sleep(1);
    MPI_Barrier(WORLD);
    require(rank != 1 || MPI_Wtime() < 1);
}

static void locks(void)
{
    int *counter, one = 1, before = 0;
    MPI_Win window;
    MPI_Win_allocate(sizeof *counter, sizeof *counter, MPI_INFO_NULL, WORLD, &counter, &window);
    *counter = 0;
    MPI_Barrier(WORLD);
    MPI_Win_lock(number ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, 0, 0, window);
    MPI_Fetch_and_op(&one, &before, MPI_INT, 0, 0, MPI_SUM, window);
    MPI_Win_unlock(0, window);
    printf("rank %d is number %d\n", rank, before);
    MPI_Win_free(&window);
}

/* Calls that look like spinning come before the choices. */
static void idle_window(void)
{
    int *word, seen;
    MPI_Win window;
    MPI_Win_allocate(sizeof *word, sizeof *word, MPI_INFO_NULL, WORLD, &word, &window);
    *word = 0;
    MPI_Win_lock_all(0, window);
    for (int i = 0; i < 4; i++) {
        MPI_Win_sync(window);
        MPI_Fetch_and_op(NULL, &seen, MPI_INT, rank, 0, MPI_NO_OP, window);
        MPI_Win_flush(rank, window);
    }
    MPI_Win_unlock_all(window);
    fan_in();
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
#define PROGRAM(name)                                                                              \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } programs[] = {
        PROGRAM(quiet),           PROGRAM(order),          PROGRAM(forbidden_order),
        PROGRAM(two_late),        PROGRAM(late_sender),    PROGRAM(polling_loops),
        PROGRAM(gives_up),        PROGRAM(completions),    PROGRAM(cancel),
        PROGRAM(startall),        PROGRAM(locks),          PROGRAM(idle_window),
        PROGRAM(mixed_buffering), PROGRAM(early_exchange), PROGRAM(reads_input),
        PROGRAM(by_itself),       PROGRAM(through_file),   PROGRAM(counts_on_waiting),
        PROGRAM(locals),          PROGRAM(dawdles),        PROGRAM(last_first),
        PROGRAM(through_time),
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        if (strcmp(argv[1], programs[i].name) == 0)
            programs[i].run();
    MPI_Finalize();
    return 0;
}
