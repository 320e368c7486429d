// ranks: 3
// expect: rank-crashed
// Rank 1 crashes inside its reduction function. The ranks that are left waiting are not to blame.
#include <mpi.h>

static int rank;
static double *weight;

static void weighted_sum(void *in, void *inout, int *count, MPI_Datatype *type)
{
    for (int i = 0; i < *count; i++)
        ((double *)inout)[i] += *weight * ((double *)in)[i]; // here
}

int main(int argc, char **argv)
{
    double one = 1, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank != 1)
        weight = &one;
    MPI_Op op;
    MPI_Op_create(weighted_sum, 1, &op);
    MPI_Reduce(&one, &sum, 1, MPI_DOUBLE, op, 1, MPI_COMM_WORLD);
    MPI_Bcast(&sum, 1, MPI_DOUBLE, 1, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    MPI_Finalize();
}
