// ranks: 3
// mode: run
// expect: clean
// The flag that orders two accesses lies in another window, or is a plain store to shared memory.
#include <assert.h>
#include <mpi.h>

enum { RANKS = 3, ITEMS = 4 };

static int rank;

static void flag_in_another_window(void)
{
    const int ready = 1, items[ITEMS] = {1, 2, 3, 4}, right = (rank + 1) % RANKS;
    int *data, *flag;
    MPI_Win data_win, flag_win;
    MPI_Win_allocate(sizeof items, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &data, &data_win);
    MPI_Win_allocate(sizeof ready, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flag, &flag_win);
    *flag = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, data_win);
    MPI_Win_lock_all(0, flag_win);
    MPI_Put(items, ITEMS, MPI_INT, right, 0, ITEMS, MPI_INT, data_win);
    MPI_Win_flush(right, data_win);
    MPI_Put(&ready, 1, MPI_INT, right, 0, 1, MPI_INT, flag_win);
    MPI_Win_flush(right, flag_win);
    while (!*flag)
        MPI_Win_sync(flag_win);
    MPI_Win_sync(data_win);
    assert(data[ITEMS - 1] == ITEMS);
    MPI_Win_unlock_all(flag_win);
    MPI_Win_unlock_all(data_win);
    MPI_Win_free(&flag_win);
    MPI_Win_free(&data_win);
}

static void token_in_shared_memory(void)
{
    int *own, unit;
    volatile int *token;
    MPI_Aint size;
    MPI_Win win;
    MPI_Win_allocate_shared(sizeof *own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &own, &win);
    MPI_Win_shared_query(win, 0, &size, &unit, &token);
    *own = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
    while (*token != rank)
        MPI_Win_sync(win);
    MPI_Win_sync(win);
    MPI_Put(&rank, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    MPI_Win_flush(1, win);
    MPI_Win_sync(win);
    *token = rank + 1;
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    flag_in_another_window();
    token_in_shared_memory();
    MPI_Finalize();
}
