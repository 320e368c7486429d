// ranks: 3
#include <mpi.h>

static void combine(void *from, void *into, int *length, MPI_Datatype *type)
{
    double *a = from, *b = into;
    for (int i = 0; i < *length; i++) {
        b[i] = (a[i] + b[i]) / 2; // wrong
        b[i] = a[i] + b[i]; // right
    }
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double own = rank, mean;
    MPI_Op_create(combine, 1, &op); // here
    MPI_Reduce(&own, &mean, 1, MPI_DOUBLE, op, 0, MPI_COMM_WORLD); // here
    MPI_Op_free(&op);
    MPI_Finalize();
}
