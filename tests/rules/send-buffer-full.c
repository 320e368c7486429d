// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    static char room[1 * (sizeof(int) + MPI_BSEND_OVERHEAD)]; // wrong
    static char room[2 * (sizeof(int) + MPI_BSEND_OVERHEAD)]; // right
    MPI_Buffer_attach(room, sizeof room);
    int value = 1;
    MPI_Bsend(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Bsend(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD); // here
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
