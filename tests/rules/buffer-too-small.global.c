// ranks: 1
#include <mpi.h>

static float table[2][4], source[8];

static void fill(void *row, int count)
{
    MPI_Sendrecv(source, count, MPI_FLOAT, 0, 0, row, count, MPI_FLOAT, 0, 0, // here
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    fill(table[1], 5); // wrong
    fill(table[1], 4); // right
    MPI_Finalize();
}
