// Ranks 1 and above wait in the loop that argv[1] names. With argv[2], rank 0 sets their flags
// after so many seconds.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, size;
static MPI_Win win;
static volatile int *own;

static int fetch(int target)
{
    int seen;
    MPI_Fetch_and_op(NULL, &seen, MPI_INT, target, 0, MPI_NO_OP, win);
    MPI_Win_flush(target, win);
    return seen;
}

static int swap(void)
{
    int one = 1, two = 2, seen;
    MPI_Compare_and_swap(&one, &two, &seen, MPI_INT, 0, 0, win);
    MPI_Win_flush(0, win);
    return seen;
}

static int request(void)
{
    int seen, done = 0;
    MPI_Request pending;
    MPI_Rget_accumulate(NULL, 0, MPI_INT, &seen, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_NO_OP, win,
                        &pending);
    while (!done)
        MPI_Test(&pending, &done, MPI_STATUS_IGNORE);
    return seen;
}

static int scan(void)
{
    int seen = 0;
    for (int target = 0; target < size; target++)
        seen |= fetch(target);
    return seen;
}

static int probe(void)
{
    int found;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    usleep(1000 * rank);
    return fetch(0);
}

static int get(void)
{
    int seen;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Get(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    MPI_Win_unlock(0, win);
    return seen;
}

static int load(void)
{
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
    int seen = *own;
    MPI_Win_unlock(rank, win);
    return seen;
}

static int synchronise(void)
{
    MPI_Win_sync(win);
    return *own;
}

static int first(void)
{
    return fetch(0);
}

static const struct loop {
    const char *name;
    int (*look)(void);
    int locks;
} loops[] = {{"fetch", first},      {"swap", swap},    {"request", request},
             {"scan", scan},        {"probe", probe},  {"get", get, 1},
             {"sync", synchronise}, {"load", load, 1}, {"shared", synchronise}};

static void set_flags(int locks)
{
    int one = 1;
    for (int target = 0; target < size; target++) {
        if (locks)
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, win);
        MPI_Accumulate(&one, 1, MPI_INT, target, 0, 1, MPI_INT, MPI_REPLACE, win);
        (locks ? MPI_Win_unlock : MPI_Win_flush)(target, win);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const struct loop *loop = loops;
    while (strcmp(loop->name, argv[1]) != 0)
        loop++;
    int shared = strcmp(argv[1], "shared") == 0;
    MPI_Comm comm = MPI_COMM_WORLD;
    if (shared)
        MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &own, &win);
    else
        MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &own, &win);
    *own = 0;
    MPI_Barrier(comm);
    if (!loop->locks)
        MPI_Win_lock_all(0, win);
    if (rank == 0 && argc > 2) {
        usleep((useconds_t)(atof(argv[2]) * 1e6));
        set_flags(loop->locks);
    }
    while (rank > 0 && !loop->look())
        continue;
    if (!loop->locks)
        MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
