// ranks: 6
// expect: clean
#include <assert.h>
#include <mpi.h>
#include <string.h>

#define SAME(array, ...) (memcmp(array, (int[]){__VA_ARGS__}, sizeof(int[]){__VA_ARGS__}) == 0)

static int rank;

static void check_dimensions(void)
{
    int cube[3] = {0}, fixed[] = {0, 7, 0}, prime[2] = {0}, many[40] = {0};
    MPI_Dims_create(5040, 3, cube);
    MPI_Dims_create(84, 3, fixed);
    MPI_Dims_create(2147483647, 2, prime);
    MPI_Dims_create(1 << 30, 40, many);
    assert(SAME(cube, 21, 16, 15) && SAME(fixed, 4, 7, 3) && SAME(prime, 2147483647, 1));
    assert(many[0] == 2 && many[29] == 2 && many[30] == 1 && many[39] == 1);
}

static void check_grid(void)
{
    MPI_Comm grid, column;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 3}, (int[]){0, 5}, 1, &grid);
    int dims[2], periods[2], at[2], from, to, sum;
    MPI_Cart_get(grid, 2, dims, periods, at);
    assert(SAME(dims, 2, 3) && SAME(periods, 0, 1) && SAME(at, rank / 3, rank % 3));
    MPI_Cart_shift(grid, 0, 1, &from, &to);
    assert(rank < 3 ? from == MPI_PROC_NULL && to == rank + 3 : to == MPI_PROC_NULL);
    MPI_Cart_shift(grid, 1, -4, &from, &to);
    assert(to == at[0] * 3 + (at[1] + 2) % 3 && from == at[0] * 3 + (at[1] + 1) % 3);
    MPI_Cart_rank(grid, (int[]){1, -1}, &to);
    assert(to == 5);

    MPI_Cart_sub(grid, (int[]){1, 0}, &column);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, column);
    MPI_Cart_get(column, 1, dims, periods, at);
    assert(sum == 2 * (rank % 3) + 3 && dims[0] == 2 && !periods[0] && at[0] == rank / 3);
    MPI_Comm_free(&column);
    MPI_Comm_free(&grid);
}

static void check_graph(void)
{
    MPI_Comm star, copy;
    MPI_Graph_create(MPI_COMM_WORLD, 3, (int[]){2, 3, 4}, (int[]){2, 1, 0, 0}, 0, &star);
    assert((star == MPI_COMM_NULL) == (rank >= 3));
    if (star == MPI_COMM_NULL)
        return;
    MPI_Comm_dup(star, &copy);
    MPI_Comm_free(&star);
    int count, neighbours[2];
    MPI_Graph_neighbors_count(copy, 0, &count);
    MPI_Graph_neighbors(copy, 0, 2, neighbours);
    assert(count == 2 && SAME(neighbours, 2, 1));
    MPI_Comm_free(&copy);
}

/* Each rank names the edges of another: one round the ring, and one loop. */
static void check_distributed_graph(void)
{
    MPI_Comm ring;
    int source = (rank + 3) % 6, next = (rank + 1) % 6, last = (rank + 5) % 6;
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &source, (int[]){2}, (int[]){source, (source + 1) % 6},
                          (int[]){0, 10 + source}, MPI_INFO_NULL, 0, &ring);
    int in, out, weighted, from[2], to[2], from_weights[2], to_weights[2];
    MPI_Dist_graph_neighbors_count(ring, &in, &out, &weighted);
    MPI_Dist_graph_neighbors(ring, 2, from, from_weights, 2, to, to_weights);
    assert(in == 2 && out == 2 && weighted);
    assert(SAME(to, rank, next) && SAME(to_weights, 0, 10 + rank));
    int other = from[0] == rank;
    assert(from[other] == last && from_weights[other] == 10 + last && from[!other] == rank);
    MPI_Comm_free(&ring);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    check_dimensions();
    check_grid();
    check_graph();
    check_distributed_graph();
    MPI_Finalize();
}
