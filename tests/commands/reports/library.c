/* A library that leaks at two places, and that can be made to send with a bad tag. */
#include <mpi.h>

void library_open(MPI_Comm *first, MPI_Comm *second);
void library_send(int tag);

void library_open(MPI_Comm *first, MPI_Comm *second)
{
    MPI_Comm_dup(MPI_COMM_WORLD, first);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, second);
}

void library_send(int tag)
{
    MPI_Send(&tag, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
}
