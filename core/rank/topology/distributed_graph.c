/* distributed_graph.c: graphs of which each member knows only its own edges (MPI 5.0, 8.5.4). */
#include "core/rank/call/check.h"
#include "core/rank/call/memory.h"
#include "core/rank/collective/op.h"
#include "core/rank/topology/topology.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct weighted_edge {
    int source, destination, weight;
};

/* This member's edges in one direction. */
struct adjacency {
    int count;
    const int *ranks, *weights;
};

static int check_side(const struct comm *comm, const char *ranks, const char *weights,
                      struct adjacency side)
{
    int error = check_array(side.ranks, side.count, ranks);
    bool weighted = side.weights != MPI_UNWEIGHTED;
    if (!error && weighted)
        error = check_array(side.weights == MPI_WEIGHTS_EMPTY ? NULL : side.weights, side.count,
                            weights);
    for (int i = 0; i < side.count && !error; i++) {
        if (side.ranks[i] != MPI_PROC_NULL)
            error = check_rank(side.ranks[i], comm->size, ranks);
        if (!error && weighted)
            error = check_range(side.weights[i], 0, INT_MAX, weights);
    }
    return error;
}

/* Its numbers are the sources, the destinations, and then the weights of both. */
static struct topology *graph_new(int in_count, int out_count, bool weighted)
{
    size_t degree = (size_t)in_count + out_count;
    struct topology *topology = topology_new(MPI_DIST_GRAPH, 2 * degree);
    const int *numbers = topology->numbers;
    topology->neighbours = (struct neighbours){in_count, out_count, numbers, numbers + in_count};
    topology->weights.given = weighted;
    topology->weights.in = numbers + degree;
    topology->weights.out = numbers + degree + in_count;
    return topology;
}

static void set_neighbour(struct topology *topology, int position, int rank, int weight)
{
    topology->numbers[position] = rank;
    topology->numbers[topology->neighbours.in_count + topology->neighbours.out_count + position] =
        weight;
}

static int weight_at(const int weights[], int index)
{
    return weights == MPI_UNWEIGHTED ? 1 : weights[index];
}

/* Takes the topology. */
static int create_comm(struct comm *parent, struct topology *topology, const struct info *info,
                       MPI_Comm *handle)
{
    struct agreement weighting = {"use of MPI_UNWEIGHTED", &topology->weights.given, sizeof(bool)};
    struct comm *comm;
    int error = topology_create_comm(parent, parent->size, &weighting, &comm);
    if (comm) {
        comm->topology = topology_retain(topology);
        comm_take_hints(comm, info);
    }
    topology_release(topology);
    *handle = comm_publish(comm, parent);
    return error;
}

/* Each edge adds its hash at one end and takes it away at the other, so the total must be 0. */
static int check_both_ends(struct comm *comm, struct adjacency in, struct adjacency out)
{
    uint64_t balance = 0;
    for (int i = 0; i < in.count; i++)
        balance -= in.ranks[i] == MPI_PROC_NULL ? 0 : context_mix(in.ranks[i], comm->rank);
    for (int i = 0; i < out.count; i++)
        balance += out.ranks[i] == MPI_PROC_NULL ? 0 : context_mix(comm->rank, out.ranks[i]);
    int error = impl_allreduce(MPI_IN_PLACE, &balance, 1, MPI_UINT64_T, op_predefined(MPI_SUM),
                               comm, BLOCKING);
    return error || balance == 0 ? error : call_fault(RULE_EDGES_DO_NOT_MATCH);
}

int impl_dist_graph_create_adjacent(struct comm *comm_old, int indegree, const int sources[],
                                    const int sourceweights[], int outdegree,
                                    const int destinations[], const int destweights[],
                                    struct info *info, int reorder, MPI_Comm *comm_dist_graph)
{
    struct adjacency in = {indegree, sources, sourceweights};
    struct adjacency out = {outdegree, destinations, destweights};
    int error = comm_require_intra(comm_old);
    if (!error)
        error = check_side(comm_old, "sources", "sourceweights", in);
    if (!error)
        error = check_side(comm_old, "destinations", "destweights", out);
    if (!error)
        error = check_both_ends(comm_old, in, out);
    if (error)
        return error;

    bool weighted = sourceweights != MPI_UNWEIGHTED || destweights != MPI_UNWEIGHTED;
    struct topology *topology = graph_new(indegree, outdegree, weighted);
    for (int i = 0; i < indegree; i++)
        set_neighbour(topology, i, sources[i], weight_at(sourceweights, i));
    for (int i = 0; i < outdegree; i++)
        set_neighbour(topology, indegree + i, destinations[i], weight_at(destweights, i));
    return create_comm(comm_old, topology, info, comm_dist_graph);
}

struct edge_list {
    struct weighted_edge *edges;
    int count;
};

static struct edge_list list_edges(struct adjacency sources, const int degrees[],
                                   struct adjacency targets)
{
    struct edge_list list = {memory_new(targets.count, sizeof(struct weighted_edge)),
                             targets.count};
    for (int i = 0, next = 0; i < sources.count; i++)
        for (int end = next + degrees[i]; next < end; next++)
            list.edges[next] = (struct weighted_edge){sources.ranks[i], targets.ranks[next],
                                                      weight_at(targets.weights, next)};
    return list;
}

/* Rank 0 gets the edges of all. */
static int gather_edges(struct comm *comm, struct edge_list own, struct edge_list *all)
{
    enum { INTS = sizeof(struct weighted_edge) / sizeof(int) };
    int ranks = comm->rank == 0 ? comm->size : 0;
    int *counts = memory_new(2 * (size_t)ranks, sizeof *counts), *starts = counts + ranks;
    int own_ints = own.count * INTS;
    int error = impl_gather(&own_ints, 1, MPI_INT, counts, 1, MPI_INT, 0, comm, BLOCKING);
    for (int rank = 0; rank < ranks; rank++) {
        starts[rank] = all->count * INTS;
        all->count += counts[rank] / INTS;
    }
    all->edges = memory_new(all->count, sizeof(struct weighted_edge));
    if (!error)
        error = impl_gatherv(own.edges, own_ints, MPI_INT, all->edges, (struct numbers){counts},
                             (struct numbers){starts}, MPI_INT, 0, comm, BLOCKING);
    free(counts);
    return error;
}

/* The ranks that have to know of an edge; returns how many there are. */
static int ends_of(struct weighted_edge edge, int ends[2])
{
    int count = 0;
    if (edge.source != MPI_PROC_NULL)
        ends[count++] = edge.source;
    if (edge.destination != MPI_PROC_NULL && edge.destination != edge.source)
        ends[count++] = edge.destination;
    return count;
}

/* A directory is where each rank's edges start, where the last ones end, and then the edges. */
static struct payload make_directory(struct edge_list all, int ranks)
{
    struct payload directory;
    size_t index_bytes = (ranks + 1) * sizeof(int);
    int *starts =
        link_payload(&directory, index_bytes + 2 * sizeof(struct weighted_edge) * all.count);
    struct weighted_edge *sorted = (struct weighted_edge *)(starts + ranks + 1);
    memset(starts, 0, index_bytes);
    int ends[2];
    for (int i = 0; i < all.count; i++)
        for (int k = ends_of(all.edges[i], ends); k-- > 0;)
            starts[ends[k]]++;
    for (int rank = 1; rank <= ranks; rank++)
        starts[rank] += starts[rank - 1];
    for (int i = all.count; i-- > 0;)
        for (int k = ends_of(all.edges[i], ends); k-- > 0;)
            sorted[--starts[ends[k]]] = all.edges[i];
    return directory;
}

static struct topology *read_directory(const int *starts, const struct comm *comm, bool weighted)
{
    int rank = comm->rank, count = starts[rank + 1] - starts[rank];
    const struct weighted_edge *edges =
        (const struct weighted_edge *)(starts + comm->size + 1) + starts[rank];
    int in_count = 0, out_count = 0;
    for (int i = 0; i < count; i++) {
        in_count += edges[i].destination == rank;
        out_count += edges[i].source == rank;
    }
    struct topology *topology = graph_new(in_count, out_count, weighted);
    for (int i = 0, in = 0, out = in_count; i < count; i++) {
        if (edges[i].destination == rank)
            set_neighbour(topology, in++, edges[i].source, edges[i].weight);
        if (edges[i].source == rank)
            set_neighbour(topology, out++, edges[i].destination, edges[i].weight);
    }
    return topology;
}

static int share_edges(struct comm *comm, struct edge_list own, struct payload *directory)
{
    struct edge_list all = {0};
    int error = gather_edges(comm, own, &all);
    if (!error && comm->rank == 0)
        *directory = make_directory(all, comm->size);
    free(all.edges);
    return error ? error : collective_spread(comm, 0, directory);
}

int impl_dist_graph_create(struct comm *comm_old, int n, const int sources[], const int degrees[],
                           const int destinations[], const int weights[], struct info *info,
                           int reorder, MPI_Comm *comm_dist_graph)
{
    struct adjacency starts = {n, sources, degrees}, targets = {0, destinations, weights};
    int error = comm_require_intra(comm_old);
    if (!error)
        error = check_side(comm_old, "sources", "degrees", starts);
    for (int i = 0; i < n && !error; i++)
        targets.count += degrees[i];
    if (!error)
        error = check_side(comm_old, "destinations", "weights", targets);
    if (error)
        return error;

    struct edge_list own = list_edges(starts, degrees, targets);
    struct payload directory = {0};
    error = share_edges(comm_old, own, &directory);
    free(own.edges);
    if (!error) {
        const int *index = payload_data(link_heap(), &directory);
        error = create_comm(comm_old, read_directory(index, comm_old, weights != MPI_UNWEIGHTED),
                            info, comm_dist_graph);
    }
    payload_release(link_heap(), &directory);
    return error;
}

int impl_dist_graph_neighbors_count(struct comm *comm, int *indegree, int *outdegree, int *weighted)
{
    int error = topology_require(comm, MPI_DIST_GRAPH);
    if (error)
        return error;
    *indegree = comm->topology->neighbours.in_count;
    *outdegree = comm->topology->neighbours.out_count;
    *weighted = comm->topology->weights.given;
    return MPI_SUCCESS;
}

static bool wants_weights(const struct topology *topology, const int weights[])
{
    return topology->weights.given && weights && weights != MPI_UNWEIGHTED &&
           weights != MPI_WEIGHTS_EMPTY;
}

int impl_dist_graph_neighbors(struct comm *comm, int maxindegree, int sources[],
                              int sourceweights[], int maxoutdegree, int destinations[],
                              int destweights[])
{
    int error = topology_require(comm, MPI_DIST_GRAPH);
    if (error)
        return error;
    const struct topology *topology = comm->topology;
    const struct neighbours *neighbours = &topology->neighbours;
    topology_give(sources, maxindegree, neighbours->in, neighbours->in_count);
    topology_give(destinations, maxoutdegree, neighbours->out, neighbours->out_count);
    if (wants_weights(topology, sourceweights))
        topology_give(sourceweights, maxindegree, topology->weights.in, neighbours->in_count);
    if (wants_weights(topology, destweights))
        topology_give(destweights, maxoutdegree, topology->weights.out, neighbours->out_count);
    return MPI_SUCCESS;
}
