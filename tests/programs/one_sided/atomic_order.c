// ranks: 4
// mode: run
// expect: clean
// Accesses that only atomic calls order: a queue lock whose waiters poll their own window, and a
// counter that its owner resets once it has seen every increment.
#include <assert.h>
#include <mpi.h>

enum { NEXT, WAITING, TAIL, TOTAL, ARRIVED, SLOTS };
enum { NOBODY = -1, ROUNDS = 3 };

static int rank, ranks, *memory;
static MPI_Win win;

static int fetch(int target, int slot, int value, MPI_Op op)
{
    int old;
    MPI_Fetch_and_op(&value, &old, MPI_INT, target, slot, op, win);
    MPI_Win_flush(target, win);
    return old;
}

static void update(int target, int slot, int value, MPI_Op op)
{
    MPI_Accumulate(&value, 1, MPI_INT, target, slot, 1, MPI_INT, op, win);
    MPI_Win_flush(target, win);
}

static void acquire(void)
{
    memory[NEXT] = NOBODY;
    memory[WAITING] = 1;
    MPI_Win_sync(win);
    int before = fetch(0, TAIL, rank, MPI_REPLACE);
    if (before == NOBODY)
        return;
    update(before, NEXT, rank, MPI_REPLACE);
    do
        MPI_Win_sync(win);
    while (memory[WAITING]);
}

static void release(void)
{
    int tail, next, nobody = NOBODY;
    MPI_Compare_and_swap(&nobody, &rank, &tail, MPI_INT, 0, TAIL, win);
    MPI_Win_flush(0, win);
    if (tail == rank)
        return;
    while ((next = fetch(rank, NEXT, 0, MPI_NO_OP)) == NOBODY)
        continue;
    update(next, WAITING, 0, MPI_REPLACE);
}

static void increment_total(void)
{
    int total;
    MPI_Get(&total, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, win);
    MPI_Win_flush(0, win);
    total++;
    MPI_Put(&total, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, win);
    MPI_Win_flush(0, win);
}

int main(int argc, char **argv)
{
    static const int zero = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Win_allocate(SLOTS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory,
                     &win);
    memory[TAIL] = NOBODY;
    memory[TOTAL] = memory[ARRIVED] = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, win);
    for (int round = 0; round < ROUNDS; round++) {
        acquire();
        increment_total();
        release();
    }
    update(0, ARRIVED, 1, MPI_SUM);
    if (rank == 0) {
        while (fetch(0, ARRIVED, 0, MPI_NO_OP) < ranks)
            continue;
        MPI_Put(&zero, 1, MPI_INT, 0, ARRIVED, 1, MPI_INT, win);
        assert(memory[TOTAL] == ROUNDS * ranks);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
