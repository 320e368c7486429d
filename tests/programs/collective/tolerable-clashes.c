// ranks: 2
// expect: collective-op-mismatch, collective-count-mismatch
// A program that has asked for errors is told of a clash that does not stop the call.
#include <mpi.h>
#include <stdio.h>

static void tell(int rank, const char *call, int error, int value)
{
    if (rank == 0)
        printf("%s %s, with %d\n", call, error == MPI_SUCCESS ? "succeeds" : "fails", value);
}

int main(int argc, char **argv)
{
    int rank, one = 1, result, blocks[4];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0; round < 2; round++) {
        result = blocks[2] = 0;
        MPI_Op op = rank ? MPI_MIN : MPI_MAX;
        int error = MPI_Reduce(&one, &result, 1, MPI_INT, op, 0, MPI_COMM_WORLD);
        tell(rank, "MPI_Reduce", error, result);
        error = MPI_Gather(&one, 1, MPI_INT, blocks, 2, MPI_INT, 0, MPI_COMM_WORLD);
        tell(rank, "MPI_Gather", error, blocks[2]);
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    }
    return MPI_Finalize();
}
