// Correct loops. Those that do more than wait meet a bound of the explorer.
#include <mpi.h>
#include <string.h>

static void poll(const char *kind)
{
    int value, done = 0;
    static int tries;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    if (strcmp(kind, "waits") == 0)
        while (!done)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    else
        for (; !done; tries++)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE); // counts
}

static void use_window(const char *kind, int rank)
{
    int *cell, one = 1, seen = 0;
    MPI_Win win;
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &win);
    MPI_Win_lock_all(0, win);
    if (rank == 1)
        MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_REPLACE, win);
    for (int left = 12; rank == 0 && !seen && left > 0; left -= strcmp(kind, "reads") == 0) {
        MPI_Fetch_and_op(NULL, &seen, MPI_INT, 0, 0, MPI_NO_OP, win); // reads
        MPI_Win_flush(0, win);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "spins") == 0 || strcmp(argv[1], "reads") == 0)
        use_window(argv[1], rank);
    else if (rank == 0)
        poll(argv[1]);
    else
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}
