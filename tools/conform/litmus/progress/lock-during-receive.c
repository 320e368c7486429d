// ranks: 2
// standard: 12.7.3
// rule: a passive epoch completes while its target is blocked in another call
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Win window;
    int *memory, value = 7;
    initialize(argc, argv);
    needs("a working MPI_Win_allocate");
    MPI_Win_allocate(16 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory,
                     &window);
    ready();
    if (rank == 1)
        await_signal(0);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
    if (rank == 0)
        MPI_Put(&value, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
    else
        observe("the window holds %d", *memory);
    MPI_Win_unlock(1, window);
    if (rank == 0)
        signal_to(1);
    MPI_Win_free(&window);
    finish();
}
