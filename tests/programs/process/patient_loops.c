// ranks: 2
// mode: run
// expect: clean
// Loops that poll in vain for a long time, and then end by themselves, are no deadlock.
#include <assert.h>
#include <mpi.h>
#include <time.h>
#include <unistd.h>

static int poll_once(void)
{
    int found;
    MPI_Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    return found;
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        for (int tries = 0; tries < 3000; tries++)
            poll_once();
        for (double end = MPI_Wtime() + 3; MPI_Wtime() < end;)
            poll_once();
        for (clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;)
            poll_once();
        MPI_Send(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        while (!poll_once())
            continue;
        MPI_Recv(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        double before = MPI_Wtime();
        sleep(3600);
        assert(MPI_Wtime() - before >= 3600 && MPI_Wtime() - before < 3601);
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
