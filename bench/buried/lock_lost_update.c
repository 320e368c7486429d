// ranks: 48
// Ranks update a minimum under a lock. Once, two of them read it under one lock and write it under
// the next, and the better value is lost if its writer comes between the other's two.
#include <mpi.h>
#include <unistd.h>

enum { ROUNDS = 25, IMPROVED_IN = 19, GOOD = 7, BEST = 40, START = 1000 };

int main(int argc, char **argv)
{
    int rank, bound = START, seen;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(&bound, sizeof bound, sizeof bound, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    for (int round = 0; round < ROUNDS; round++) {
        int improves = round == IMPROVED_IN && (rank == GOOD || rank == BEST);
        int mine = improves ? START - rank : START;
        usleep(200 * rank);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        MPI_Get(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Win_flush(0, win);
        if (argc == 1 && mine < seen) {
            MPI_Win_unlock(0, win);
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        }
        if (mine < seen)
            MPI_Put(&mine, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Win_unlock(0, win);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Win_free(&win);
    if (rank == 0 && bound != START - BEST)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
}
