// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int *memory;
    MPI_Win win;
    MPI_Group group;
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &win);
    MPI_Comm_group(MPI_COMM_WORLD, &group); // wrong
    MPI_Win_get_group(win, &group); // right
    MPI_Win_post(group, 0, win); // here
    MPI_Win_start(group, 0, win);
    MPI_Win_complete(win);
    MPI_Win_wait(win);
    MPI_Win_free(&win);
    MPI_Group_free(&group);
    MPI_Finalize();
}
