// ranks: 4
// mode: run
// expect: clean
// A user's operation keeps rank order, persistent collectives start in any order, and neighbours
// are told apart when one rank is both of them.
#include <assert.h>
#include <mpi.h>

static void append_digits(void *in, void *inout, int *count, MPI_Datatype *type)
{
    const int *left = in;
    int *right = inout;
    for (int i = 0; i < *count; i++) {
        int shift = 1;
        while (shift <= right[i])
            shift *= 10;
        right[i] += left[i] * shift;
    }
}

static void user_operation(int rank)
{
    static const int prefixes[] = {0, 1, 12, 123, 1234};
    int digits[4] = {rank + 1, rank + 1, rank + 1, rank + 1}, result = 0;
    MPI_Op op;
    MPI_Request request;
    MPI_Op_create(append_digits, 0, &op);
    MPI_Reduce(digits, &result, 1, MPI_INT, op, 2, MPI_COMM_WORLD);
    assert(result == (rank == 2 ? 1234 : 0));
    MPI_Scan(digits, &result, 1, MPI_INT, op, MPI_COMM_WORLD);
    assert(result == prefixes[rank + 1]);
    MPI_Allreduce(digits, &result, 1, MPI_INT, op, MPI_COMM_WORLD);
    assert(result == 1234);
    MPI_Exscan(digits, &result, 1, MPI_INT, op, MPI_COMM_WORLD);
    assert(rank == 0 || result == prefixes[rank]);
    MPI_Reduce_scatter_block(digits, &result, 1, MPI_INT, op, MPI_COMM_WORLD);
    assert(result == 1234);

    /* The others must finish while rank 0 is busy elsewhere. */
    result = 0;
    MPI_Iallreduce(digits, &result, 1, MPI_INT, op, MPI_COMM_WORLD, &request);
    MPI_Op_free(&op);
    if (rank == 0)
        MPI_Recv(0, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Send(0, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    assert(result == 1234);
}

static void persistent_rounds(int rank)
{
    int value, sum, most;
    MPI_Request requests[2];
    MPI_Allreduce_init(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, requests);
    MPI_Allreduce_init(&value, &most, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, MPI_INFO_NULL,
                       requests + 1);
    for (int round = 1; round <= 3; round++) {
        value = rank * round;
        MPI_Start(&requests[rank % 2]);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Start(&requests[1 - rank % 2]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        assert(sum == 6 * round && most == 3 * round);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void neighbours(int rank)
{
    int out[4], in[4] = {-1, -1, -1, -1};
    for (int i = 0; i < 4; i++)
        out[i] = 10 * rank + i;
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 2}, (int[]){1, 0}, 0, &grid);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, grid);
    assert(in[0] == 10 * (rank ^ 2) + 1 && in[1] == 10 * (rank ^ 2));
    assert(in[2] == (rank % 2 ? 10 * (rank - 1) + 3 : -1));
    assert(in[3] == (rank % 2 ? -1 : 10 * (rank + 1) + 2));
    MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, grid);
    assert(in[0] == 10 * (rank ^ 2) && in[1] == in[0]);
    MPI_Comm_free(&grid);

    int left = (rank + 3) % 4, right = (rank + 1) % 4;
    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, (int[]){left, left}, MPI_UNWEIGHTED, 2,
                                   (int[]){right, right}, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &ring);
    MPI_Count counts[] = {1, 3};
    MPI_Neighbor_alltoallv_c(out, counts, (MPI_Aint[]){0, 1}, MPI_INT, in, counts,
                             (MPI_Aint[]){3, 0}, MPI_INT, ring);
    assert(in[3] == 10 * left && in[0] == 10 * left + 1 && in[2] == 10 * left + 3);
    MPI_Comm_free(&ring);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    user_operation(rank);
    persistent_rounds(rank);
    neighbours(rank);
    MPI_Finalize();
}
