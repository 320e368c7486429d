// ranks: 3
// mode: explore
// expect: crash
// Rank 0's read is usually first, and commutes with rank 1's. It can still come after rank 1's
// update.
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, seen, *counter;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &counter, &win);
    MPI_Win_lock_all(0, win);
    MPI_Fetch_and_op(&rank, &seen, MPI_INT, 0, 0, MPI_NO_OP, win);
    MPI_Win_flush(0, win);
    MPI_Accumulate(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
    MPI_Win_unlock_all(win);
    assert(rank != 0 || seen == 0); // here
    MPI_Win_free(&win);
    MPI_Finalize();
}
