/* distributed_graph.c: graphs of which each member knows only its own edges (MPI 5.0, 8.5.4). */
#include "core/rank/check.h"
#include "core/rank/memory.h"
#include "core/rank/op.h"
#include "core/rank/topology/topology.h"
#include "impl.h"

#include <limits.h>
#include <stdlib.h>

struct edge {
    int source, destination, weight;
};

/* This member's edges in one direction. */
struct side {
    int count;
    const int *ranks, *weights;
};

static int check_side(const struct comm *comm, const char *ranks, const char *weights,
                      struct side side)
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
static int check_both_ends(struct comm *comm, struct side in, struct side out)
{
    uint64_t balance = 0;
    for (int i = 0; i < in.count; i++)
        balance -= in.ranks[i] == MPI_PROC_NULL ? 0 : context_mix(in.ranks[i], comm->rank);
    for (int i = 0; i < out.count; i++)
        balance += out.ranks[i] == MPI_PROC_NULL ? 0 : context_mix(comm->rank, out.ranks[i]);
    int error = impl_allreduce(MPI_IN_PLACE, &balance, 1, MPI_UINT64_T, op_predefined(MPI_SUM),
                               comm, BLOCKING);
    return error || balance == 0 ? error : call_fault(RULE_EDGES_DO_NOT_MATCH, NO_ARGUMENTS);
}

int impl_dist_graph_create_adjacent(struct comm *comm_old, int indegree, const int sources[],
                                    const int sourceweights[], int outdegree,
                                    const int destinations[], const int destweights[],
                                    struct info *info, int reorder, MPI_Comm *comm_dist_graph)
{
    struct side in = {indegree, sources, sourceweights};
    struct side out = {outdegree, destinations, destweights};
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

/* Edges in blocks, one for each rank. Counts and starts are in bytes. */
struct parcels {
    int *counts, *starts;
    struct edge *edges;
    int edge_count;
};

static struct parcels parcels_new(int ranks)
{
    return (struct parcels){memory_new(ranks, sizeof(int)), memory_new(ranks, sizeof(int))};
}

static void parcels_make_room(struct parcels *parcels, int ranks)
{
    int bytes = 0;
    for (int rank = 0; rank < ranks; rank++) {
        parcels->starts[rank] = bytes;
        bytes += parcels->counts[rank];
    }
    parcels->edge_count = bytes / (int)sizeof(struct edge);
    parcels->edges = memory_new(parcels->edge_count, sizeof(struct edge));
}

static void parcels_free(struct parcels *parcels)
{
    free(parcels->counts);
    free(parcels->starts);
    free(parcels->edges);
}

/* Counts the edge for the ranks at its ends, or adds it once there is room. */
static void parcels_post(struct parcels *parcels, struct edge edge)
{
    const int ends[] = {edge.source, edge.destination};
    for (int i = 0; i < (edge.source == edge.destination ? 1 : 2); i++) {
        int rank = ends[i];
        if (rank == MPI_PROC_NULL)
            continue;
        if (parcels->edges)
            parcels->edges[(parcels->starts[rank] + parcels->counts[rank]) / sizeof edge] = edge;
        parcels->counts[rank] += sizeof edge;
    }
}

static void post_edges(struct parcels *parcels, int ranks, struct side sources, struct side targets)
{
    for (int rank = 0; rank < ranks; rank++)
        parcels->counts[rank] = 0;
    for (int i = 0, next = 0; i < sources.count; i++)
        for (int end = next + sources.weights[i]; next < end; next++)
            parcels_post(parcels, (struct edge){sources.ranks[i], targets.ranks[next],
                                                weight_at(targets.weights, next)});
}

static int exchange_parcels(struct comm *comm, const struct parcels *out, struct parcels *in)
{
    int error = impl_alltoall(out->counts, 1, MPI_INT, in->counts, 1, MPI_INT, comm, BLOCKING);
    if (error)
        return error;
    parcels_make_room(in, comm->size);
    return impl_alltoallv(out->edges, (struct numbers){out->counts}, (struct numbers){out->starts},
                          MPI_BYTE, in->edges, (struct numbers){in->counts},
                          (struct numbers){in->starts}, MPI_BYTE, comm, BLOCKING);
}

static struct topology *graph_of_edges(const struct parcels *parcels, int rank, bool weighted)
{
    const struct edge *edges = parcels->edges;
    int in_count = 0, out_count = 0;
    for (int i = 0; i < parcels->edge_count; i++) {
        in_count += edges[i].destination == rank;
        out_count += edges[i].source == rank;
    }
    struct topology *topology = graph_new(in_count, out_count, weighted);
    for (int i = 0, in = 0, out = in_count; i < parcels->edge_count; i++) {
        if (edges[i].destination == rank)
            set_neighbour(topology, in++, edges[i].source, edges[i].weight);
        if (edges[i].source == rank)
            set_neighbour(topology, out++, edges[i].destination, edges[i].weight);
    }
    return topology;
}

int impl_dist_graph_create(struct comm *comm_old, int n, const int sources[], const int degrees[],
                           const int destinations[], const int weights[], struct info *info,
                           int reorder, MPI_Comm *comm_dist_graph)
{
    struct side starts = {n, sources, degrees}, targets = {0, destinations, weights};
    int error = comm_require_intra(comm_old);
    if (!error)
        error = check_side(comm_old, "sources", "degrees", starts);
    for (int i = 0; i < n && !error; i++)
        targets.count += degrees[i];
    if (!error)
        error = check_side(comm_old, "destinations", "weights", targets);
    if (error)
        return error;

    int ranks = comm_old->size;
    struct parcels out = parcels_new(ranks), in = parcels_new(ranks);
    post_edges(&out, ranks, starts, targets);
    parcels_make_room(&out, ranks);
    post_edges(&out, ranks, starts, targets);
    error = exchange_parcels(comm_old, &out, &in);
    if (!error)
        error =
            create_comm(comm_old, graph_of_edges(&in, comm_old->rank, weights != MPI_UNWEIGHTED),
                        info, comm_dist_graph);
    parcels_free(&out);
    parcels_free(&in);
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
