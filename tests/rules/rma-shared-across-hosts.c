// ranks: 3
#include <mpi.h>

int main(int argc, char **argv)
{
    int *memory;
    MPI_Comm comm;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm); // wrong
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm); // right
    MPI_Win_allocate_shared(4, 4, MPI_INFO_NULL, comm, &memory, &win); // here
    MPI_Win_free(&win);
    MPI_Comm_free(&comm);
    MPI_Finalize();
}
