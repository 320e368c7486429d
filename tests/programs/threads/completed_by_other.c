// ranks: 2
// expect: clean
// options: --seed 1
// One thread completes, or learns of, what another has begun.
#include <assert.h>
#include <mpi.h>
#include <omp.h>
#include <unistd.h>

enum { LENGTH = 16, DATA = 0, REPLY = 1 };
static int rank, peer, *cell;
static MPI_Win win;

static void wait_beside_flush(void)
{
    int copy;
    MPI_Request request;
    MPI_Rget(&copy, 1, MPI_INT, peer, 0, 1, MPI_INT, win, &request);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == rank) {
        MPI_Win_flush(peer, win);
    } else {
        usleep(1000 * rank);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Put(&rank, 1, MPI_INT, peer, 0, 1, MPI_INT, win);
        MPI_Win_flush(peer, win);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void notify_after_second_flush(void)
{
    static const int value = 7;
#pragma omp parallel num_threads(2)
    {
        int notifies = omp_get_thread_num() == 0;
        if (!notifies)
            MPI_Put(&value, 1, MPI_INT, peer, 0, 1, MPI_INT, win);
#pragma omp barrier
        if (notifies)
            usleep(1000);
        MPI_Win_flush(peer, win);
        if (notifies)
            MPI_Sendrecv(NULL, 0, MPI_INT, peer, REPLY, NULL, 0, MPI_INT, peer, REPLY,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (notifies && MPI_Win_sync(win) == MPI_SUCCESS)
            assert(*cell == value);
    }
}

static void refill_freed_send(void)
{
#pragma omp parallel num_threads(2)
    for (int round = 0, values[LENGTH]; round < 8; round++) {
        if (omp_get_thread_num() == 0) {
            MPI_Request request;
            for (int i = 0; i < LENGTH; i++)
                values[i] = round + i;
            MPI_Isend(values, LENGTH, MPI_INT, peer, DATA, MPI_COMM_WORLD, &request);
            MPI_Request_free(&request);
            MPI_Recv(NULL, 0, MPI_INT, peer, REPLY, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(values, LENGTH, MPI_INT, peer, DATA, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(NULL, 0, MPI_INT, peer, REPLY, MPI_COMM_WORLD);
        }
    }
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    peer = 1 - rank;
    refill_freed_send();
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &win);
    MPI_Win_lock_all(0, win);
    wait_beside_flush();
    notify_after_second_flush();
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
}
