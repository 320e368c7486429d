// ranks: 2
// mode: explore
// expect: clean
// Loops that spin on an atomic or under a lock end in every order, and order what they guard.
#include <assert.h>
#include <mpi.h>

enum { LOCK, COUNTER, SLOTS };

int main(int argc, char **argv)
{
    const int unlocked = 0, locked = 1;
    int rank, old, count, *memory;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(SLOTS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory,
                     &win);

    MPI_Win_lock_all(0, win);
    do {
        MPI_Compare_and_swap(&locked, &unlocked, &old, MPI_INT, 0, LOCK, win);
        MPI_Win_flush(0, win);
    } while (old != unlocked);
    MPI_Get(&count, 1, MPI_INT, 0, COUNTER, 1, MPI_INT, win);
    MPI_Win_flush(0, win);
    count++;
    MPI_Put(&count, 1, MPI_INT, 0, COUNTER, 1, MPI_INT, win);
    MPI_Win_flush(0, win);
    MPI_Accumulate(&unlocked, 1, MPI_INT, 0, LOCK, 1, MPI_INT, MPI_REPLACE, win);
    MPI_Win_unlock_all(win);

    while (rank == 0 && count < 2) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        count = memory[COUNTER];
        MPI_Win_unlock(0, win);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    assert(rank != 0 || memory[COUNTER] == 2);
    MPI_Win_free(&win);
    MPI_Finalize();
}
