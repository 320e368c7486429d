// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    char mine[8] = "patch", whole[16];
    int counts[2] = {8, 8};
    int starts[2] = {0, (int)2160000000u}; // wrong
    int starts[2] = {-8, 0}; // right
    MPI_Init(&argc, &argv);
    MPI_Gatherv(mine, 8, MPI_CHAR, whole + 8, counts, starts, MPI_CHAR, 0, MPI_COMM_WORLD); // here
    return MPI_Finalize();
}
