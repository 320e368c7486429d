/* width.c: long queues, many communicators, threads and jobs, for any MPI.
 * Usage: width WORKLOAD SIZE. Rank 0 prints a checksum, which every MPI must agree on. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4 };

static int rank, ranks, size;
static int *values;
static MPI_Request *requests;
static char **arguments;

/* The other ranks send `size` messages to rank 0, in turn, each tagged with its number. */
static void send_all(void)
{
    for (int i = rank - 1; i < size; i += ranks - 1) {
        values[i] = i;
        MPI_Isend(&values[i], 1, MPI_INT, 0, i, MPI_COMM_WORLD, &requests[i]);
    }
}

static void receive_all(const char *order)
{
    int reversed = strcmp(order, "reversed") == 0, wildcard = strcmp(order, "wildcard") == 0;
    for (int i = 0; i < size; i++) {
        int tag = reversed ? size - 1 - i : i;
        MPI_Irecv(&values[i], 1, MPI_INT, wildcard ? MPI_ANY_SOURCE : 1 + tag % (ranks - 1),
                  wildcard ? MPI_ANY_TAG : tag, MPI_COMM_WORLD, &requests[i]);
    }
}

static void complete_all(const char *call)
{
    int *indices = malloc(size * sizeof *indices);
    if (rank == 0 && strcmp(call, "waitany") == 0)
        for (int i = 0; i < size; i++)
            MPI_Waitany(size, requests, indices, MPI_STATUS_IGNORE);
    else if (rank == 0 && strcmp(call, "testsome") == 0)
        for (int done = 0; done != MPI_UNDEFINED;)
            MPI_Testsome(size, requests, &done, indices, MPI_STATUSES_IGNORE);
    else
        MPI_Waitall(size, requests, MPI_STATUSES_IGNORE);
    free(indices);
}

static void pending(const char *variant)
{
    if (rank == 0)
        receive_all(variant);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank > 0)
        send_all();
    complete_all(variant);
}

static void unexpected(const char *variant)
{
    if (rank > 0)
        send_all();
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        receive_all(variant);
    complete_all(variant);
}

/* Passes a message round each new communicator. Only "held" keeps them all until the end. */
static void communicators(const char *variant)
{
    int held = strcmp(variant, "held") == 0;
    MPI_Comm *made = malloc(size * sizeof(MPI_Comm));
    for (int i = 0; i < size; i++) {
        if (strcmp(variant, "split") == 0)
            MPI_Comm_split(MPI_COMM_WORLD, (rank + i) % 2, -rank, &made[i]);
        else
            MPI_Comm_dup(MPI_COMM_WORLD, &made[i]);
        int me, members;
        MPI_Comm_rank(made[i], &me);
        MPI_Comm_size(made[i], &members);
        MPI_Sendrecv(&rank, 1, MPI_INT, (me + 1) % members, 0, &values[i], 1, MPI_INT,
                     (me + members - 1) % members, 0, made[i], MPI_STATUS_IGNORE);
        if (!held)
            MPI_Comm_free(&made[i]);
    }
    for (int i = 0; held && i < size; i++)
        MPI_Comm_free(&made[i]);
    free(made);
}

/* Every rank writes to its right neighbour, in an epoch or a window for each value. */
static void one_sided(const char *variant)
{
    int per_window = strcmp(variant, "windows") == 0 ? 1 : size, right = (rank + 1) % ranks;
    for (int first = 0; first < size; first += per_window) {
        MPI_Win window;
        MPI_Win_create(&values[first], per_window * (MPI_Aint)sizeof(int), sizeof(int),
                       MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_lock_all(0, window);
        for (int i = 0; i < per_window; i++) {
            MPI_Put(&size, 1, MPI_INT, right, i, 1, MPI_INT, window);
            MPI_Win_flush(right, window);
        }
        MPI_Win_unlock_all(window);
        MPI_Win_free(&window);
    }
}

/* Only the rank that has the token can go on. */
static void token_ring(const char *variant)
{
    int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    for (int i = 0; i < size; i++) {
        if (rank == 0)
            MPI_Send(&i, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
        MPI_Recv(&values[i], 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank > 0)
            MPI_Send(&values[i], 1, MPI_INT, right, 0, MPI_COMM_WORLD);
    }
}

static void *exchange(void *first)
{
    int tag = (int)((int *)first - values);
    for (int i = tag; i < size; i += THREADS)
        MPI_Sendrecv(&i, 1, MPI_INT, (rank + 1) % ranks, tag, &values[i], 1, MPI_INT,
                     (rank + ranks - 1) % ranks, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

static void threads(const char *variant)
{
    pthread_t started[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&started[i], NULL, exchange, &values[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(started[i], NULL);
}

/* Each child runs this workload too, and answers once. */
static void spawn(const char *variant)
{
    MPI_Comm other;
    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL) {
        MPI_Send(&size, 1, MPI_INT, 0, 0, other);
        MPI_Comm_disconnect(&other);
        MPI_Finalize();
        exit(0);
    }
    for (int i = 0; i < size; i++) {
        MPI_Comm_spawn(arguments[0], arguments + 1, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                       MPI_ERRCODES_IGNORE);
        if (rank == 0)
            MPI_Recv(&values[i], 1, MPI_INT, 0, 0, other, MPI_STATUS_IGNORE);
        MPI_Comm_disconnect(&other);
    }
}

/* A workload's name is one of these, followed by its variant. */
static const struct {
    const char *prefix;
    void (*run)(const char *variant);
} workloads[] = {{"pending-", pending},     {"unexpected-", unexpected}, {"comm-", communicators},
                 {"one-sided-", one_sided}, {"threads", threads},        {"spawn", spawn},
                 {"token-ring", token_ring}};

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int level = strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    arguments = argv;
    size = (int)strtol(argv[2], NULL, 10);
    values = calloc(size, sizeof *values);
    requests = malloc(size * sizeof(MPI_Request));
    for (int i = 0; i < size; i++)
        requests[i] = MPI_REQUEST_NULL;
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        size_t length = strlen(workloads[i].prefix);
        if (strncmp(argv[1], workloads[i].prefix, length) == 0)
            workloads[i].run(argv[1] + length);
    }

    long long sum = 0;
    for (int i = 0; i < size; i++)
        sum += values[i];
    if (rank == 0)
        printf("checksum %lld\n", sum);
    free(values);
    free(requests);
    MPI_Finalize();
}
