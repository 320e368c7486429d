/* An MPI_Alltoallv of many short blocks. It prints how long that took. */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 16, BYTES = 70000 };

int main(int argc, char **argv)
{
    static char out[RANKS * BYTES], in[RANKS * BYTES];
    int counts[RANKS], places[RANKS], rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < RANKS; i++) {
        counts[i] = BYTES;
        places[i] = i * BYTES;
    }
    MPI_Alltoallv(out, counts, places, MPI_BYTE, in, counts, places, MPI_BYTE, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.4f\n", MPI_Wtime());
    return MPI_Finalize();
}
