// ranks: 3
// expect: clean
/* A constructor's own messages may lie where the program has just freed memory. */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, degree = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0, next = (rank + 1) % 3; round < 4; round++) {
        void *volatile blocks[8];
        for (int i = 0; i < 8; i++)
            blocks[i] = malloc(12);
        for (int i = 0; i < 8; i++)
            free(blocks[i]);
        MPI_Comm graph;
        MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &degree, &next, MPI_UNWEIGHTED,
                              MPI_INFO_NULL, 0, &graph);
        MPI_Comm_free(&graph);
    }
    return MPI_Finalize();
}
