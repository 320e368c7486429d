// ranks: 2
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    enum { CELLS = 100000 };
    double *cells = malloc(CELLS * sizeof *cells), total;
    MPI_Init(&argc, &argv);
    for (int i = 0; i < CELLS - 1; i++)
        cells[i] = i;
    cells[CELLS - 1] = 0; // right
    MPI_Allreduce(&cells[CELLS - 1], &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); // here
    free(cells);
    MPI_Finalize();
}
