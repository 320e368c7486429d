// ranks: 4
// mode: run
// expect: clean
// Each kind of window under each kind of synchronisation, with strided and atomic transfers.
#include <assert.h>
#include <mpi.h>
#include <string.h>

enum { SLOTS = 8, RANKS = 4 };

static int rank, left, right;
static int *memory;
static MPI_Aint origins[RANKS]; /* the displacement of each rank's first slot */
static MPI_Win win;

static MPI_Aint slot(int target, int index)
{
    return origins[target] + index * (MPI_Aint)sizeof(int);
}

static void fences(void)
{
    int values[] = {rank, rank + 10, rank + 20}, fetched[3];
    MPI_Datatype strided;
    MPI_Type_vector(3, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    memset(memory, 0, SLOTS * sizeof *memory);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Put(values, 3, MPI_INT, right, slot(right, 0), 1, strided, win);
    MPI_Accumulate(values, 3, MPI_INT, 0, slot(0, 1), 1, strided, MPI_SUM, win);
    MPI_Win_fence(MPI_MODE_NOPUT | MPI_MODE_NOSTORE, win);
    assert(memory[0] == left && memory[4] == left + 20);
    MPI_Get(fetched, 3, MPI_INT, 0, slot(0, 1), 1, strided, win);
    MPI_Type_free(&strided);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    assert(fetched[0] == 6 && fetched[2] == 86);
}

static void post_and_start(void)
{
    MPI_Group all, origin, target;
    MPI_Win_get_group(win, &all);
    MPI_Group_incl(all, 1, &left, &origin);
    MPI_Group_incl(all, 1, &right, &target);
    for (int round = 0; round < 3; round++) {
        int value = rank + round, done = round == 0;
        MPI_Win_post(origin, 0, win);
        MPI_Win_start(target, 0, win);
        MPI_Put(&value, 1, MPI_INT, right, slot(right, 0), 1, MPI_INT, win);
        MPI_Win_complete(win);
        if (done)
            MPI_Win_wait(win);
        while (!done)
            MPI_Win_test(win, &done);
        assert(memory[0] == left + round);
    }
    MPI_Group_free(&all);
    MPI_Group_free(&origin);
    MPI_Group_free(&target);
}

static void increment_counter(void)
{
    int count;
    MPI_Request request;
    MPI_Rget(&count, 1, MPI_INT, 0, slot(0, 0), 1, MPI_INT, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    count++;
    MPI_Put(&count, 1, MPI_INT, 0, slot(0, 0), 1, MPI_INT, win);
    MPI_Win_flush(0, win);
}

/* First under an exclusive lock, then under a spin lock that is built from atomics. */
static void mutual_exclusion(void)
{
    const int unlocked = 0, locked = 1;
    memory[0] = memory[1] = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    increment_counter();
    MPI_Win_unlock(0, win);
    MPI_Barrier(MPI_COMM_WORLD);

    MPI_Win_lock_all(0, win);
    int old;
    do {
        MPI_Compare_and_swap(&locked, &unlocked, &old, MPI_INT, 0, slot(0, 1), win);
        MPI_Win_flush_local(0, win);
    } while (old != unlocked);
    increment_counter();
    MPI_Fetch_and_op(&unlocked, &old, MPI_INT, 0, slot(0, 1), MPI_REPLACE, win);
    MPI_Win_unlock_all(win);
    assert(old == locked);
    MPI_Barrier(MPI_COMM_WORLD);
    assert(rank != 0 || memory[0] == 2 * RANKS);
}

static void polling(void)
{
    const int message[3] = {rank, rank, rank}, ready = 1;
    memory[0] = 0;
    MPI_Win_lock_all(0, win);
    MPI_Win_sync(win);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Put(message, 3, MPI_INT, right, slot(right, 1), 3, MPI_INT, win);
    MPI_Win_flush(right, win);
    MPI_Accumulate(&ready, 1, MPI_INT, right, slot(right, 0), 1, MPI_INT, MPI_REPLACE, win);
    MPI_Win_flush_all(win);
    while (memory[0] != ready)
        MPI_Win_sync(win);
    MPI_Win_sync(win);
    assert(memory[3] == left);
    MPI_Win_unlock_all(win);
}

static void exercise(int flavor)
{
    int *value, found;
    MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &value, &found);
    assert(found && *value == flavor);
    fences();
    post_and_start();
    mutual_exclusion();
    polling();
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    const MPI_Aint bytes = SLOTS * sizeof(int);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    left = (rank + RANKS - 1) % RANKS;
    right = (rank + 1) % RANKS;

    MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    exercise(MPI_WIN_FLAVOR_ALLOCATE);

    int *first, unit;
    MPI_Aint size;
    MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_shared_query(win, 0, &size, &unit, &first);
    assert(size == bytes && unit == 1 && first + rank * SLOTS == memory);
    exercise(MPI_WIN_FLAVOR_SHARED);

    MPI_Alloc_mem(bytes, MPI_INFO_NULL, &memory);
    MPI_Win_create(memory, bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    exercise(MPI_WIN_FLAVOR_CREATE);

    MPI_Aint address;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_attach(win, memory, bytes);
    MPI_Get_address(memory, &address);
    MPI_Allgather(&address, 1, MPI_AINT, origins, 1, MPI_AINT, MPI_COMM_WORLD);
    exercise(MPI_WIN_FLAVOR_DYNAMIC);
    MPI_Free_mem(memory);
    MPI_Finalize();
}
