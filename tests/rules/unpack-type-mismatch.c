// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, position = 0, id = 7;
    float mass = 1.5f;
    char packed[64];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Pack(&id, 1, MPI_INT, packed, sizeof packed, &position, MPI_COMM_WORLD);
        MPI_Pack(&mass, 1, MPI_FLOAT, packed, sizeof packed, &position, MPI_COMM_WORLD);
        MPI_Send(packed, position, MPI_PACKED, 1, 0, MPI_COMM_WORLD); // here
    } else {
        MPI_Recv(packed, sizeof packed, MPI_PACKED, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Unpack(packed, sizeof packed, &position, &id, 1, MPI_INT, MPI_COMM_WORLD);
        MPI_Unpack(packed, sizeof packed, &position, &id, 1, MPI_INT, MPI_COMM_WORLD); // wrong
        MPI_Unpack(packed, sizeof packed, &position, &mass, 1, MPI_FLOAT, MPI_COMM_WORLD); // right
    }
    MPI_Finalize();
}
