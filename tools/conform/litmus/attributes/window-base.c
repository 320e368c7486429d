// ranks: 2
// standard: 12.2.6
// rule: MPI_WIN_BASE is the address that MPI_Win_allocate returned
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Win window;
    int *memory, *base, found;
    initialize(argc, argv);
    needs("a working MPI_Win_allocate");
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    ready();
    MPI_Win_get_attr(window, MPI_WIN_BASE, &base, &found);
    observe("same address: %s", yes_no(found && base == memory));
    MPI_Win_free(&window);
    finish();
}
