// ranks: 2
#include <mpi.h>

static void combine(void *from, void *into, int *length, MPI_Datatype *type)
{
    int *a = from, *b = into;
    b[0] = a[0] < b[0] ? a[0] : b[0];
    b[1] = a[1] > b[1] ? a[1] : b[1];
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int own[2] = {rank, rank}, range[2];
    MPI_Op_create(combine, 1, &op); // here
    MPI_Allreduce(own, range, 2, MPI_INT, op, MPI_COMM_WORLD); // wrong
    MPI_Allreduce(own, range, 1, MPI_2INT, op, MPI_COMM_WORLD); // right
    MPI_Op_free(&op);
    MPI_Finalize();
}
