// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int id = 7;
    char packed[8][52];
    for (int i = 0; i < 8; i++)
        MPI_Pack(&id, 1, MPI_INT, packed[i], 52, &(int){0}, MPI_COMM_WORLD); // here
    MPI_Unpack(packed[0], 52, &(int){0}, &(float){0}, 1, MPI_FLOAT, MPI_COMM_WORLD); // wrong
    MPI_Unpack(packed[0], 52, &(int){0}, &id, 1, MPI_INT, MPI_COMM_WORLD); // right
    MPI_Finalize();
}
