// ranks: 3
// mode: explore
// options: --max-runs 1000
// expect: clean
// long: yes
// A mutex made of compare-and-swap: its failed attempts must not multiply the runs.
#include <mpi.h>

enum { FREE, TAKEN };
enum { MUTEX, COUNTER };

static int swap_if(int expected, int value, MPI_Win win)
{
    int found;
    MPI_Compare_and_swap(&value, &expected, &found, MPI_INT, 0, MUTEX, win);
    MPI_Win_flush(0, win);
    return found;
}

int main(int argc, char **argv)
{
    int rank, size, count, memory[2] = {FREE, 0};
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
    while (swap_if(FREE, TAKEN, win) != FREE)
        continue;
    MPI_Get(&count, 1, MPI_INT, 0, COUNTER, 1, MPI_INT, win);
    MPI_Win_flush(0, win);
    count++;
    MPI_Put(&count, 1, MPI_INT, 0, COUNTER, 1, MPI_INT, win);
    MPI_Win_flush(0, win);
    swap_if(TAKEN, FREE, win);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Finalize();
    return rank == 0 && memory[COUNTER] != size;
}
