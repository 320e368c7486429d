// ranks: 2
// expect: crash
// The run ends while atomic and plain transfers are on their way.
#include <mpi.h>

enum { CELLS = 16 };

int main(int argc, char **argv)
{
    static int cells[CELLS], one = 1;
    int rank;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    for (int cell = 0; cell < CELLS; cell += 2) {
        MPI_Accumulate(&one, 1, MPI_INT, 1 - rank, cell, 1, MPI_INT, MPI_SUM, window);
        MPI_Put(&one, 1, MPI_INT, 1 - rank, cell + 1, 1, MPI_INT, window);
    }
    return MPI_Abort(MPI_COMM_WORLD, 1); // here
}
