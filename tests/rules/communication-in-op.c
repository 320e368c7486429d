// ranks: 2
#include <mpi.h>

static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    MPI_Barrier(MPI_COMM_SELF); // wrong
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int one = 1, total;
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    MPI_Allreduce(&one, &total, 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    MPI_Finalize();
}
