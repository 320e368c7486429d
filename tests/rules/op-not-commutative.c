// ranks: 2
#include <mpi.h>

/* Composes maps of the form x -> a x + b. */
static void combine(void *from, void *into, int *length, MPI_Datatype *type)
{
    int(*f)[2] = from, (*g)[2] = into;
    for (int i = 0; i < *length; i++) {
        g[i][1] += g[i][0] * f[i][1];
        g[i][0] *= f[i][0];
    }
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int map[2] = {2 + rank, 1}, composed[2];
    MPI_Op_create(combine, 1, &op); // wrong
    MPI_Op_create(combine, 0, &op); // right
    MPI_Allreduce(map, composed, 1, MPI_2INT, op, MPI_COMM_WORLD); // here
    MPI_Op_free(&op);
    MPI_Finalize();
}
