// ranks: 16
// A log on atomics: a writer takes a slot and then fills it. Once, rank 0 reads all the slots that
// are taken without waiting for the round's end, and may find one that is not filled yet.
#include <mpi.h>
#include <unistd.h>

enum { ROUNDS = 40, AUDIT_IN = 33, MOST_RANKS = 64, TAIL = ROUNDS * MOST_RANKS };

static MPI_Win win;

static int atomic(int slot, int value, MPI_Op op)
{
    int old;
    MPI_Fetch_and_op(&value, &old, MPI_INT, 0, slot, op, win);
    MPI_Win_flush(0, win);
    return old;
}

int main(int argc, char **argv)
{
    static int memory[TAIL + 1];
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_create(memory, sizeof memory, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
    for (int round = 0; round < ROUNDS; round++) {
        usleep(rank == 0 ? 20000 : 500 * rank);
        if (rank > 0)
            atomic(atomic(TAIL, 1, MPI_SUM), rank, MPI_REPLACE);
        if (argc > 1)
            MPI_Barrier(MPI_COMM_WORLD);
        int taken = rank == 0 && round == AUDIT_IN ? atomic(TAIL, 0, MPI_NO_OP) : 0;
        for (int slot = round * (size - 1); slot < taken; slot++)
            if (atomic(slot, 0, MPI_NO_OP) == 0)
                MPI_Abort(MPI_COMM_WORLD, 1);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
