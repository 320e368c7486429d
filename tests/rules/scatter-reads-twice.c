// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int all[4] = {1, 2, 3, 4}, mine[2], counts[] = {2, 2};
    int places[] = {0, 1}; // wrong
    int places[] = {0, 2}; // right
    MPI_Scatterv(all, counts, places, MPI_INT, mine, 2, MPI_INT, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}
