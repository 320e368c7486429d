/* cartesian.c: grids and tori, with ranks in row-major order (MPI 5.0, 8.5.1). */
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/topology/topology.h"
#include "impl.h"

#include <limits.h>
#include <stdlib.h>

/* How far apart the ranks of neighbours in that dimension are. */
static int stride_of(const struct topology *topology, int dimension)
{
    int stride = 1;
    for (int later = dimension + 1; later < topology->grid.count; later++)
        stride *= topology->grid.sizes[later];
    return stride;
}

static int coordinate_of(const struct topology *topology, int rank, int dimension)
{
    return rank / stride_of(topology, dimension) % topology->grid.sizes[dimension];
}

/* The coordinate inside the grid that `coordinate` stands for, or -1 if it is off the edge. */
static int wrap(const struct topology *topology, int dimension, int64_t coordinate)
{
    int size = topology->grid.sizes[dimension];
    if (topology->grid.periodic[dimension])
        return (int)((coordinate % size + size) % size);
    return coordinate >= 0 && coordinate < size ? (int)coordinate : -1;
}

static int shift(const struct topology *topology, int rank, int dimension, int64_t steps)
{
    int from = coordinate_of(topology, rank, dimension);
    int to = wrap(topology, dimension, from + steps);
    return to < 0 ? MPI_PROC_NULL : rank + (to - from) * stride_of(topology, dimension);
}

/* A grid of the dimensions that `kept` marks, or of all if it is NULL. Its first numbers are the
 * sizes and then the periods. */
static struct topology *grid_new(int count, const int sizes[], const int periods[],
                                 const int kept[])
{
    struct topology *topology = topology_new(MPI_CART, 4 * (size_t)count);
    int *own_sizes = topology->numbers, *own_periods = own_sizes + count;
    topology->grid.sizes = own_sizes;
    topology->grid.periodic = own_periods;
    for (int dimension = 0; dimension < count; dimension++) {
        if (kept && !kept[dimension])
            continue;
        own_sizes[topology->grid.count] = sizes[dimension];
        own_periods[topology->grid.count++] = periods[dimension] != 0;
    }
    return topology;
}

static void attach_grid(struct comm *comm, struct topology *topology)
{
    int count = topology->grid.count;
    int *ranks = topology->numbers + (topology->grid.periodic - topology->numbers) + count;
    for (int side = 0; side < 2 * count; side++)
        ranks[side] = shift(topology, comm->rank, side / 2, side % 2 ? 1 : -1);
    topology->neighbours = (struct neighbours){2 * count, 2 * count, ranks, ranks, true};
    comm->topology = topology_retain(topology);
}

static int count_nodes(const struct comm *comm, int ndims, const int dims[], int *nodes)
{
    int64_t product = 1;
    for (int dimension = 0; dimension < ndims; dimension++) {
        if (dims[dimension] <= 0)
            return call_fault(RULE_INVALID_DIMENSION, .dimension = DECIMAL(dimension),
                              .size = DECIMAL(dims[dimension]));
        product = smaller(product * dims[dimension], INT_MAX);
    }
    *nodes = (int)product;
    return topology_check_size(comm, product);
}

int impl_cart_create(struct comm *comm_old, int ndims, const int dims[], const int periods[],
                     int reorder, MPI_Comm *comm_cart)
{
    *comm_cart = MPI_COMM_NULL;
    int nodes = 0;
    int error = count_nodes(comm_old, ndims, dims, &nodes);
    if (error)
        return error;
    struct topology *topology = grid_new(ndims, dims, periods, NULL);
    struct agreement shape = {"dims or periods", topology->numbers, 2 * sizeof(int) * ndims,
                              .detail_bytes = sizeof(int) * ndims};
    struct comm *comm;
    error = topology_create_comm(comm_old, nodes, &shape, &comm);
    if (comm)
        attach_grid(comm, topology);
    topology_release(topology);
    *comm_cart = comm_publish(comm, comm_old);
    return error;
}

int impl_cart_map(struct comm *comm, int ndims, const int dims[], const int periods[], int *newrank)
{
    int nodes = 0;
    int error = count_nodes(comm, ndims, dims, &nodes);
    if (!error)
        *newrank = comm->rank < nodes ? comm->rank : MPI_UNDEFINED;
    return error;
}

/* Adds the ranks that differ from `rank` only in the kept dimensions from `dimension` on. */
static void add_subgrid(struct group *group, const struct comm *comm, const int kept[],
                        int dimension, int rank)
{
    const struct topology *topology = comm->topology;
    while (dimension < topology->grid.count &&
           (!kept[dimension] || topology->grid.sizes[dimension] == 1))
        dimension++;
    if (dimension == topology->grid.count) {
        group_add(group, group_process(comm->group, rank));
        return;
    }
    int stride = stride_of(topology, dimension);
    int first = rank - coordinate_of(topology, rank, dimension) * stride;
    for (int step = 0; step < topology->grid.sizes[dimension]; step++)
        add_subgrid(group, comm, kept, dimension + 1, first + step * stride);
}

static int agree_on_dimensions(struct comm *comm, const int kept[])
{
    int count = comm->topology->grid.count;
    bool *flags = memory_new(count, sizeof *flags);
    for (int dimension = 0; dimension < count; dimension++)
        flags[dimension] = kept[dimension];
    int error = collective_meet(comm, MEETING_MUST_WAIT,
                                &(struct agreement){"remain_dims", flags, count}, BLOCKING);
    free(flags);
    return error;
}

/* Reports a communicator with no grid, or an array that cannot hold a number per dimension. */
static int check_per_dimension(const struct comm *comm, const char *argument, const int array[])
{
    int error = topology_require(comm, MPI_CART);
    return error ? error : check_array(array, comm->topology->grid.count, argument);
}

int impl_cart_sub(struct comm *comm, const int remain_dims[], MPI_Comm *newcomm)
{
    int error = check_per_dimension(comm, "remain_dims", remain_dims);
    if (!error)
        error = agree_on_dimensions(comm, remain_dims);
    if (error)
        return error;
    struct group *group = group_new(comm->object.session);
    add_subgrid(group, comm, remain_dims, 0, comm->rank);
    uint64_t context = context_mix(context_derive(comm), group_process(group, 0));
    struct comm *part = comm_new(context, group, NULL);

    const struct topology *whole = comm->topology;
    struct topology *topology =
        grid_new(whole->grid.count, whole->grid.sizes, whole->grid.periodic, remain_dims);
    attach_grid(part, topology);
    topology_release(topology);
    *newcomm = comm_publish(part, comm);
    return MPI_SUCCESS;
}

int impl_cartdim_get(struct comm *comm, int *ndims)
{
    int error = topology_require(comm, MPI_CART);
    if (!error)
        *ndims = comm->topology->grid.count;
    return error;
}

int impl_cart_coords(struct comm *comm, int rank, int maxdims, int coords[])
{
    int error = topology_require(comm, MPI_CART);
    if (!error)
        error = check_rank(rank, comm->size, "rank");
    if (!error)
        error = check_range(maxdims, comm->topology->grid.count, INT_MAX, "maxdims");
    for (int dimension = 0; !error && dimension < comm->topology->grid.count; dimension++)
        coords[dimension] = coordinate_of(comm->topology, rank, dimension);
    return error;
}

int impl_cart_get(struct comm *comm, int maxdims, int dims[], int periods[], int coords[])
{
    int error = impl_cart_coords(comm, comm->rank, maxdims, coords);
    if (error)
        return error;
    const struct topology *topology = comm->topology;
    topology_give(dims, maxdims, topology->grid.sizes, topology->grid.count);
    topology_give(periods, maxdims, topology->grid.periodic, topology->grid.count);
    return MPI_SUCCESS;
}

int impl_cart_rank(struct comm *comm, const int coords[], int *rank)
{
    int error = check_per_dimension(comm, "coords", coords);
    if (error)
        return error;
    const struct topology *topology = comm->topology;
    int result = 0;
    for (int dimension = 0; dimension < topology->grid.count; dimension++) {
        int size = topology->grid.sizes[dimension];
        int coordinate = wrap(topology, dimension, coords[dimension]);
        if (coordinate < 0)
            return call_fault(RULE_COORDINATE_OFF_GRID, .coordinate = DECIMAL(coords[dimension]),
                              .dimension = DECIMAL(dimension), .size = DECIMAL(size));
        result = result * size + coordinate;
    }
    *rank = result;
    return MPI_SUCCESS;
}

int impl_cart_shift(struct comm *comm, int direction, int disp, int *rank_source, int *rank_dest)
{
    int error = topology_require(comm, MPI_CART);
    if (!error)
        error = check_range(direction, 0, comm->topology->grid.count - 1, "direction");
    if (error)
        return error;
    *rank_source = shift(comm->topology, comm->rank, direction, -(int64_t)disp);
    *rank_dest = shift(comm->topology, comm->rank, direction, disp);
    return MPI_SUCCESS;
}
