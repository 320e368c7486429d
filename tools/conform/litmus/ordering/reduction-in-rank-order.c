// ranks: 3
// standard: 6.9.5
// rule: a reduction that does not commute combines its operands in the order of the ranks
#include "../litmus.h"

static void join_digits(void *left, void *right, int *count, MPI_Datatype *type)
{
    int *in = left, *inout = right;
    for (int i = 0; i < *count; i++) {
        int shifted = in[i];
        for (int rest = inout[i]; rest > 0; rest /= 10)
            shifted *= 10;
        inout[i] += shifted;
    }
}

int main(int argc, char **argv)
{
    MPI_Op join;
    start(argc, argv);
    int digit = rank + 1, number = 0;
    MPI_Op_create(join_digits, 0, &join);
    MPI_Reduce(&digit, &number, 1, MPI_INT, join, 1, MPI_COMM_WORLD);
    if (rank == 1)
        observe("result %d", number);
    MPI_Op_free(&join);
    finish();
}
