// ranks: 3
// mode: run
// expect: collective-count-mismatch
// With MPI_ERRORS_RETURN, a clash in size is an error code, leaves the buffer alone, and does not
// disturb the next collective.
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int values[2] = {rank, rank};
    int error = MPI_Bcast(values, rank == 0 ? 2 : 1, MPI_INT, 0, MPI_COMM_WORLD); // here
    assert(rank == 0 || (error == MPI_ERR_TRUNCATE && values[0] == rank));
    assert(MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD) == MPI_SUCCESS);
    assert(sum == 3);
    MPI_Finalize();
}
