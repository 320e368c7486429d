/* Uses library.c, and leaks one communicator itself. With an argument, it passes a bad tag. */
#include <mpi.h>

void library_open(MPI_Comm *first, MPI_Comm *second);
void library_send(int tag);

static void set_up(MPI_Comm *comm)
{
    MPI_Comm_dup(MPI_COMM_WORLD, comm);
}

int main(int argc, char **argv)
{
    MPI_Comm comms[3];
    MPI_Init(&argc, &argv);
    if (argc > 1)
        library_send(-5);
    library_open(&comms[0], &comms[1]);
    library_open(&comms[0], &comms[1]);
    set_up(&comms[2]);
    MPI_Finalize();
    return 0;
}
