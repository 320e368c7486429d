#include "core/rank/topology/topology.h"

#include "core/rank/call/memory.h"
#include "impl.h"

#include <stdlib.h>

struct topology *topology_new(int kind, size_t numbers)
{
    struct topology *topology = memory_new(1, sizeof *topology + numbers * sizeof(int));
    topology->references = 1;
    topology->kind = kind;
    return topology;
}

struct topology *topology_retain(struct topology *topology)
{
    if (topology)
        topology->references++;
    return topology;
}

void topology_release(struct topology *topology)
{
    if (topology && --topology->references == 0)
        free(topology);
}

int topology_require(const struct comm *comm, int kind)
{
    if (comm->topology && comm->topology->kind == kind)
        return MPI_SUCCESS;
    const char *name = kind == MPI_CART    ? "MPI_CART"
                       : kind == MPI_GRAPH ? "MPI_GRAPH"
                                           : "MPI_DIST_GRAPH";
    return call_fault(RULE_MISSING_TOPOLOGY, .communicator = comm_name(comm), .topology = name);
}

int topology_check_size(const struct comm *comm, int64_t nodes)
{
    int error = comm_require_intra(comm);
    if (error || nodes <= comm->size)
        return error;
    return call_fault(RULE_TOPOLOGY_TOO_LARGE, .nodes = DECIMAL(nodes),
                      .communicator = comm_name(comm), .size = DECIMAL(comm->size));
}

int topology_create_comm(struct comm *comm, int nodes, const struct agreement *agreement,
                         struct comm **result)
{
    *result = NULL;
    uint64_t context = context_derive(comm);
    int error = collective_meet(comm, MEETING_MUST_WAIT, agreement, BLOCKING);
    if (error || comm->rank >= nodes)
        return error;
    struct group *group = group_new(comm->object.session);
    group_add_members(group, comm->group, nodes);
    *result = comm_new(context, group, NULL);
    return MPI_SUCCESS;
}

void topology_give(int *to, int room, const int *from, int count)
{
    for (int i = 0; i < room && i < count; i++)
        to[i] = from[i];
}

int comm_neighbours(const struct comm *comm, struct neighbours *neighbours)
{
    if (!comm->topology)
        return call_fault(RULE_MISSING_TOPOLOGY, .communicator = comm_name(comm),
                          .topology = "virtual");
    *neighbours = comm->topology->neighbours;
    return MPI_SUCCESS;
}

int impl_topo_test(struct comm *comm, int *status)
{
    *status = comm->topology ? comm->topology->kind : MPI_UNDEFINED;
    return MPI_SUCCESS;
}
