// ranks: 1
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    struct {
        long *counts;
    } grid = {calloc(4, sizeof(long))};
    MPI_Bcast(&grid.counts[1], 2, MPI_INT, 0, MPI_COMM_WORLD); // wrong
    MPI_Bcast(&grid.counts[1], 2, MPI_LONG, 0, MPI_COMM_WORLD); // right
    free(grid.counts);
    MPI_Finalize();
}
