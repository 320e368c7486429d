// ranks: 2
#include <mpi.h>

struct bid {
    int price, rank;
};

static void combine(void *from, void *into, int *length, MPI_Datatype *type)
{
    struct bid *a = from, *b = into;
    for (int i = 0; i < *length; i++, a++, b++) {
        int lead = a->price - b->price;
        lead = lead ? lead : b->rank - a->rank; // right
        if (lead > 0)
            *b = *a;
    }
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct bid own = {10, rank}, best;
    MPI_Op_create(combine, 1, &op); // here
    MPI_Allreduce(&own, &best, 1, MPI_2INT, op, MPI_COMM_WORLD); // here
    MPI_Op_free(&op);
    MPI_Finalize();
}
