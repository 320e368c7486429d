/* A queue lock round a counter, taken twice by each rank. With an argument, a rank that has been
 * handed the lock keeps that in its window, and fails if it happens again. */
#include <mpi.h>

enum { TURNS = 2, NOBODY = -1 };
enum slot { TAIL, NEXT, WAITING, COUNTER, HANDOVERS, SLOTS };

static MPI_Win win;
static int rank;

static int atomic(int target, enum slot slot, int value, MPI_Op op)
{
    int old;
    MPI_Fetch_and_op(&value, &old, MPI_INT, target, slot, op, win);
    MPI_Win_flush(target, win);
    return old;
}

static void acquire(int minds_handovers)
{
    atomic(rank, NEXT, NOBODY, MPI_REPLACE);
    int before = atomic(0, TAIL, rank, MPI_REPLACE);
    if (before == NOBODY)
        return;
    atomic(rank, WAITING, 1, MPI_REPLACE);
    atomic(before, NEXT, rank, MPI_REPLACE);
    while (atomic(rank, WAITING, 0, MPI_NO_OP))
        continue;
    if (minds_handovers && rank == 0 && atomic(rank, HANDOVERS, 1, MPI_SUM) > 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

static void release(void)
{
    int nobody = NOBODY, tail, next;
    MPI_Compare_and_swap(&nobody, &rank, &tail, MPI_INT, 0, TAIL, win);
    MPI_Win_flush(0, win);
    if (tail == rank)
        return;
    while ((next = atomic(rank, NEXT, 0, MPI_NO_OP)) == NOBODY)
        continue;
    atomic(next, WAITING, 0, MPI_REPLACE);
}

int main(int argc, char **argv)
{
    static int memory[SLOTS] = {[TAIL] = NOBODY};
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
    for (int turn = 0; turn < TURNS; turn++) {
        acquire(argc > 1);
        atomic(0, COUNTER, atomic(0, COUNTER, 0, MPI_NO_OP) + 1, MPI_REPLACE);
        release();
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (rank == 0 && atomic(0, COUNTER, 0, MPI_NO_OP) != size * TURNS)
        MPI_Abort(MPI_COMM_WORLD, 2);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    return MPI_Finalize();
}
