// ranks: 2
#include <mpi.h>

static void maximum(void *from, void *into, int *length, MPI_Datatype *type)
{
    int *a = from, *b = into;
    int count = 1; // wrong
    int count = *length; // right
    for (int i = 0; i < count; i++)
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
