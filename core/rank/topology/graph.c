/* graph.c: graphs that every member knows in full (MPI 5.0, 8.5.3). */
#include "core/rank/call/check.h"
#include "core/rank/topology/topology.h"
#include "impl.h"

#include <limits.h>

static int edges_before(const int ends[], int node)
{
    return node > 0 ? ends[node - 1] : 0;
}

static int check_graph(const struct comm *comm, int nodes, const int ends[], const int edges[])
{
    int error = check_length(nodes, "nnodes");
    if (!error)
        error = topology_check_size(comm, nodes);
    for (int node = 0; node < nodes && !error; node++)
        error = check_range(ends[node], edges_before(ends, node), INT_MAX, "an entry of index");
    if (!error)
        error = check_array(edges, edges_before(ends, nodes), "edges");
    for (int edge = 0; !error && edge < edges_before(ends, nodes); edge++)
        error = check_rank(edges[edge], nodes, "an entry of edges");
    return error;
}

static struct neighbours neighbours_of(const struct topology *topology, int node)
{
    int first = edges_before(topology->graph.ends, node);
    int count = topology->graph.ends[node] - first;
    const int *ranks = topology->graph.edges + first;
    return (struct neighbours){count, count, ranks, ranks};
}

int impl_graph_create(struct comm *comm_old, int nnodes, const int index[], const int edges[],
                      int reorder, MPI_Comm *comm_graph)
{
    *comm_graph = MPI_COMM_NULL;
    int error = check_graph(comm_old, nnodes, index, edges);
    if (error)
        return error;
    int edge_count = edges_before(index, nnodes);
    size_t numbers = (size_t)nnodes + edge_count;
    struct topology *topology = topology_new(MPI_GRAPH, numbers);
    topology_give(topology->numbers, nnodes, index, nnodes);
    topology_give(topology->numbers + nnodes, edge_count, edges, edge_count);
    topology->graph.ends = topology->numbers;
    topology->graph.edges = topology->numbers + nnodes;

    struct agreement shape = {"index or edges", topology->numbers, numbers * sizeof(int)};
    struct comm *comm;
    error = topology_create_comm(comm_old, nnodes, &shape, &comm);
    if (comm) {
        topology->neighbours = neighbours_of(topology, comm->rank);
        comm->topology = topology_retain(topology);
    }
    topology_release(topology);
    *comm_graph = comm_publish(comm, comm_old);
    return error;
}

int impl_graph_map(struct comm *comm, int nnodes, const int index[], const int edges[],
                   int *newrank)
{
    int error = check_graph(comm, nnodes, index, edges);
    if (!error)
        *newrank = comm->rank < nnodes ? comm->rank : MPI_UNDEFINED;
    return error;
}

int impl_graphdims_get(struct comm *comm, int *nnodes, int *nedges)
{
    int error = topology_require(comm, MPI_GRAPH);
    if (error)
        return error;
    *nnodes = comm->size;
    *nedges = edges_before(comm->topology->graph.ends, comm->size);
    return MPI_SUCCESS;
}

int impl_graph_get(struct comm *comm, int maxindex, int maxedges, int index[], int edges[])
{
    int nodes, edge_count;
    int error = impl_graphdims_get(comm, &nodes, &edge_count);
    if (error)
        return error;
    topology_give(index, maxindex, comm->topology->graph.ends, nodes);
    topology_give(edges, maxedges, comm->topology->graph.edges, edge_count);
    return MPI_SUCCESS;
}

int impl_graph_neighbors_count(struct comm *comm, int rank, int *nneighbors)
{
    int error = topology_require(comm, MPI_GRAPH);
    if (!error)
        error = check_rank(rank, comm->size, "rank");
    if (!error)
        *nneighbors = neighbours_of(comm->topology, rank).out_count;
    return error;
}

int impl_graph_neighbors(struct comm *comm, int rank, int maxneighbors, int neighbors[])
{
    int count;
    int error = impl_graph_neighbors_count(comm, rank, &count);
    if (!error)
        topology_give(neighbors, maxneighbors, neighbours_of(comm->topology, rank).out, count);
    return error;
}
