// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int *memory;
    MPI_Win win;
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Group group;
    MPI_Win_get_group(win, &group);
    MPI_Win_post(group, MPI_MODE_NOCHECK, win);
    MPI_Barrier(MPI_COMM_WORLD); // right
    MPI_Win_start(group, MPI_MODE_NOCHECK, win); // here
    MPI_Win_complete(win);
    MPI_Win_wait(win);
    MPI_Group_free(&group);
    MPI_Win_free(&win);
    MPI_Finalize();
}
