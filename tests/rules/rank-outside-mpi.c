// ranks: 2
// options: --max-time 1
// right-options:
// status: 3
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    unsigned left = rank;
    while (left != 0) left -= 2; // wrong
    while (left != 0) left -= 1; // right
    MPI_Finalize();
}
