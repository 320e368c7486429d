// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    static double all[4];
    double mine[2];
    int counts[2] = {2, 2};
    int starts[2] = {0, 2 * sizeof(double)}; // wrong
    int starts[2] = {0, 2}; // right
    MPI_Init(&argc, &argv);
    MPI_Scatterv(all, counts, starts, MPI_DOUBLE, mine, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
