// ranks: 2
// standard: 7.7.3
// rule: MPI_Win_free runs the delete callbacks of the window
#include "../litmus.h"

static int count(MPI_Win window, int key, void *deletions, void *extra)
{
    ++*(int *)deletions;
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Win window;
    int *memory, key, deletions = 0;
    initialize(argc, argv);
    needs("a working MPI_Win_allocate");
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    ready();
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, count, &key, NULL);
    MPI_Win_set_attr(window, key, &deletions);
    MPI_Win_free(&window);
    observe("%d deletion", deletions);
    MPI_Win_free_keyval(&key);
    finish();
}
