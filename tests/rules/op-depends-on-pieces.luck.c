// ranks: 2
#include <mpi.h>

static void maximum(void *from, void *into, int *length, MPI_Datatype *type)
{
    int *a = from, *b = into;
    for (int i = 0; i < 1; i++) // wrong
    for (int i = 0; i < *length; i++) // right
        b[i] = a[i] > b[i] ? a[i] : b[i];
}

int main(int argc, char **argv)
{
    int rank, most[2];
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Op_create(maximum, 1, &op); // here
    MPI_Allreduce((int[]){rank, 2 * rank}, most, 2, MPI_INT, op, MPI_COMM_WORLD); // here
    MPI_Op_free(&op);
    MPI_Finalize();
}
