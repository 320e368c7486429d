/* Runs that are easy to draw wrongly. The argument names one. */
#include <mpi.h>
#include <pthread.h>
#include <string.h>

static int rank;

static void leak_and_change(void)
{
    static int values[5];
    MPI_Request requests[5];
    for (int tag = 0; tag < 5; tag++)
        if (rank == 0)
            MPI_Isend(&values[tag], 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &requests[tag]);
        else
            MPI_Recv(&values[tag], 1, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    values[3] = 1;
    for (int tag = 0; rank == 0 && tag < 5; tag++)
        if (tag != 1)
            MPI_Wait(&requests[tag], MPI_STATUS_IGNORE);
}

static void truncate_one(void)
{
    int values[5] = {0};
    MPI_Request requests[5];
    for (int i = 0; i < 5; i++)
        if (rank == 0)
            MPI_Send(values, i == 2 ? 2 : 1, MPI_INT, 1, 10 + i, MPI_COMM_WORLD);
        else
            MPI_Irecv(&values[i], 1, MPI_INT, 0, 10 + i, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; rank == 1 && i < 5; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

/* Each fault is in one round of a loop, and never in the last. */
static void loops(void)
{
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    leak_and_change();
    truncate_one();
    MPI_Comm comms[3];
    MPI_Datatype type, stale;
    for (int i = 0; i < 3; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
        if (i != 1)
            MPI_Comm_free(&comms[i]);
        MPI_Type_contiguous(2, MPI_INT, &type);
        if (i == 0)
            stale = type;
        MPI_Type_free(&type);
    }
    if (rank == 0)
        MPI_Type_commit(&stale);
}

static void several(void)
{
    int first = 0, other;
    if (rank != 0) {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        return;
    }
    for (int i = 0; i < 3; i++)
        MPI_Recv(i ? &other : &first, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    if (first == 2)
        MPI_Send(&rank, 1, MPI_INT, 1, -5, MPI_COMM_WORLD);
    if (first == 3)
        MPI_Send(&rank, -1, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

static int meet(MPI_Comm comm, int key, void *value, void *extra)
{
    return MPI_Barrier(MPI_COMM_WORLD);
}

static void callback(void)
{
    int key;
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_free(&copy);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, meet, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
}

static void window(void)
{
    int memory[3] = {0}, out[2] = {1, 2}, in;
    MPI_Win win;
    MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
        MPI_Put(out, 2, MPI_INT, 1, 0, 2, MPI_INT, win);
        MPI_Get(&in, 1, MPI_INT, 1, 2, 1, MPI_INT, win);
        MPI_Win_unlock(1, win);
        MPI_Win_flush(1, win);
    }
    MPI_Win_free(&win);
}

static void *receive(void *unused)
{
    int value;
    MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return unused;
}

static void *send_rank(void *unused)
{
    MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    return unused;
}

static void threads(void)
{
    pthread_t pair[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&pair[i], NULL, rank == 0 ? receive : send_rank, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(pair[i], NULL);
}

/* Rank 2 sends only if it is late. */
static void timed(void)
{
    double start = MPI_Wtime();
    if (rank == 0)
        receive(NULL);
    else if (rank == 1 || MPI_Wtime() - start > 0.0005)
        send_rank(NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"loops", loops},   {"several", several}, {"callback", callback},
                  {"window", window}, {"timed", timed},     {"threads", threads}};
    int provided, is_threaded = strcmp(argv[1], "threads") == 0;
    MPI_Init_thread(&argc, &argv, is_threaded ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    MPI_Finalize();
    return 0;
}
