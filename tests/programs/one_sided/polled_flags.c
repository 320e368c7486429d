// ranks: 3
// expect: rma-flag-polled
// The owner polls two flags with various calls, reads the data that they announce, and clears them.
// The flags are set before, during and after the first load.
#include <assert.h>
#include <mpi.h>
#include <unistd.h>

enum { WRITERS = 2, DATA = 8, ROUNDS = 9 };

static void make_progress(int round, MPI_Win win, MPI_Request *request)
{
    if (round % 3 == 0)
        MPI_Iprobe(1, 1, MPI_COMM_WORLD, &(int){0}, MPI_STATUS_IGNORE);
    else if (round % 3 == 1)
        MPI_Test(request, &(int){0}, MPI_STATUS_IGNORE);
    else
        MPI_Win_flush_all(win);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, *memory, data[DATA];
    MPI_Win win;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof data * (1 + WRITERS), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                     &memory, &win);
    memory[1] = memory[2] = 0;
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    MPI_Win_lock_all(0, win);
    for (int round = 1; round <= ROUNDS; round++) {
        MPI_Barrier(MPI_COMM_WORLD);
        if ((rank == 0) == (round <= 3) && round <= 6)
            usleep(100);
        if (rank > 0) {
            data[0] = round;
            MPI_Put(data, DATA, MPI_INT, 0, rank * DATA, DATA, MPI_INT, win);
            MPI_Win_flush(0, win);
            MPI_Put(&round, 1, MPI_INT, 0, rank, 1, MPI_INT, win);
            MPI_Win_flush(0, win);
            continue;
        }
        for (int writer = 1; writer <= WRITERS; writer++) {
            while (memory[writer] != round)
                make_progress(round, win, &request);
            assert(memory[writer * DATA] == round);
            memory[writer] = 0;
        }
    }
    MPI_Win_unlock_all(win);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_free(&win);
    MPI_Finalize();
}
