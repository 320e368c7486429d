// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int value = 1;
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0); // right
    MPI_Bsend(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); // here
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
