// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double values[4] = {0};
    char packed[4]; // wrong
    char packed[4 * sizeof(double)]; // right
    int position = 0;
    MPI_Pack(values, 4, MPI_DOUBLE, packed, sizeof packed, &position, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
