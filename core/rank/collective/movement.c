/* movement.c: the collectives that move data without combining it (6.3 to 6.8, and 8.6). */
#include "core/rank/collective/exchange.h"
#include "impl.h"

static const struct side_names BCAST_NAMES = {"buffer", "count", NULL, "datatype"};
static const struct side_names GATHERV_NAMES = {"recvbuf", "recvcounts", "displs", "recvtype"};
static const struct side_names SCATTERV_NAMES = {"sendbuf", "sendcounts", "displs", "sendtype"};
static const struct side_names SENDV_NAMES = {"sendbuf", "sendcounts", "sdispls", "sendtype"};
static const struct side_names RECEIVEV_NAMES = {"recvbuf", "recvcounts", "rdispls", "recvtype"};
static const struct side_names SENDW_NAMES = {"sendbuf", "sendcounts", "sdispls", "sendtypes"};
static const struct side_names RECEIVEW_NAMES = {"recvbuf", "recvcounts", "rdispls", "recvtypes"};

static struct layout varied(const struct side_names *names, const void *address,
                            struct numbers counts, struct numbers displacements, MPI_Datatype type)
{
    return (struct layout){.names = names,
                           .address = address,
                           .counts = counts,
                           .displacements = displacements,
                           .varies = true,
                           .type = type};
}

static struct layout typed(const struct side_names *names, const void *address,
                           struct numbers counts, struct numbers displacements,
                           const MPI_Datatype *types)
{
    struct layout layout = varied(names, address, counts, displacements, MPI_DATATYPE_NULL);
    layout.types = types;
    layout.typed = true;
    return layout;
}

/* A side with a block for each peer. */
static void set_blocks(struct exchange *exchange, struct side *side, struct layout layout,
                       struct peers peers)
{
    if (layout.varies)
        exchange_listed(exchange, side, layout, peers);
    else
        exchange_regular(exchange, side, layout, peers.count);
}

int impl_barrier(struct comm *comm, struct form form)
{
    return exchange_launch(exchange_new(comm, PATTERN_BARRIER), form);
}

int impl_bcast(void *buffer, MPI_Count count, MPI_Datatype datatype, int root, struct comm *comm,
               struct form form)
{
    struct exchange *exchange = exchange_new(comm, PATTERN_BCAST);
    struct role role = exchange_set_root(exchange, root);
    struct layout layout = {&BCAST_NAMES, buffer, count, .type = datatype};
    if (role.root || role.leaf)
        exchange_regular(exchange, role.root ? &exchange->send : &exchange->receive, layout, 1);
    return exchange_launch(exchange, form);
}

/* A gather or scatter: the root has a block for each leaf, and each leaf has its own. */
static int launch_rooted(struct exchange *exchange, int root, struct layout all, struct layout own,
                         struct form form)
{
    bool gathers = exchange->share.pattern == PATTERN_GATHER;
    struct side *roots = gathers ? &exchange->receive : &exchange->send;
    struct side *leafs = gathers ? &exchange->send : &exchange->receive;
    struct role role = exchange_set_root(exchange, root);
    bool in_place = role.root && exchange_in_place(exchange, own.address);
    if (role.root) {
        struct peers peers = exchange_peers(exchange);
        peers.left_out = in_place ? root + 1 : 0;
        set_blocks(exchange, roots, all, peers);
    }
    if (role.leaf && !in_place && all.varies)
        exchange_listed(exchange, leafs, own,
                        (struct peers){.count = 1, .first = exchange->share.root});
    else if (role.leaf && !in_place)
        exchange_regular(exchange, leafs, own, 1);
    else if (in_place && gathers && !all.varies && !exchange->error)
        side_borrow_buffer(leafs, side_block(roots, root), 1);
    return exchange_launch(exchange, form);
}

int impl_gather(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                MPI_Count recvcount, MPI_Datatype recvtype, int root, struct comm *comm,
                struct form form)
{
    return launch_rooted(exchange_new(comm, PATTERN_GATHER), root,
                         received(recvbuf, recvcount, recvtype), sent(sendbuf, sendcount, sendtype),
                         form);
}

int impl_gatherv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                 struct numbers recvcounts, struct numbers displs, MPI_Datatype recvtype, int root,
                 struct comm *comm, struct form form)
{
    return launch_rooted(exchange_new(comm, PATTERN_GATHER), root,
                         varied(&GATHERV_NAMES, recvbuf, recvcounts, displs, recvtype),
                         sent(sendbuf, sendcount, sendtype), form);
}

int impl_scatter(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                 MPI_Count recvcount, MPI_Datatype recvtype, int root, struct comm *comm,
                 struct form form)
{
    return launch_rooted(exchange_new(comm, PATTERN_SCATTER), root,
                         sent(sendbuf, sendcount, sendtype), received(recvbuf, recvcount, recvtype),
                         form);
}

int impl_scatterv(const void *sendbuf, struct numbers sendcounts, struct numbers displs,
                  MPI_Datatype sendtype, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                  int root, struct comm *comm, struct form form)
{
    return launch_rooted(exchange_new(comm, PATTERN_SCATTER), root,
                         varied(&SCATTERV_NAMES, sendbuf, sendcounts, displs, sendtype),
                         received(recvbuf, recvcount, recvtype), form);
}

static int allgather(struct comm *comm, struct layout own, struct layout all, struct form form)
{
    struct exchange *exchange = exchange_new(comm, PATTERN_ALLGATHER);
    struct peers peers = exchange_peers(exchange);
    peers.keeps_empty = true;
    set_blocks(exchange, &exchange->receive, all, peers);
    if (exchange_in_place(exchange, own.address))
        side_borrow_buffer(&exchange->send, side_block(&exchange->receive, comm->rank), 1);
    else
        exchange_regular(exchange, &exchange->send, own, 1);
    /* Passing the own block in place of MPI_IN_PLACE is an overlap that libraries refuse. */
    if (!exchange->error && !comm->remote &&
        side_block(&exchange->receive, comm->rank).address == own.address)
        exchange->error =
            guard_check_apart(exchange->send.whole, side_block(&exchange->receive, comm->rank));
    return exchange_launch(exchange, form);
}

int impl_allgather(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                   MPI_Count recvcount, MPI_Datatype recvtype, struct comm *comm, struct form form)
{
    return allgather(comm, sent(sendbuf, sendcount, sendtype),
                     received(recvbuf, recvcount, recvtype), form);
}

int impl_allgatherv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                    struct numbers recvcounts, struct numbers displs, MPI_Datatype recvtype,
                    struct comm *comm, struct form form)
{
    return allgather(comm, sent(sendbuf, sendcount, sendtype),
                     varied(&GATHERV_NAMES, recvbuf, recvcounts, displs, recvtype), form);
}

static int alltoall(struct comm *comm, struct layout out, struct layout in, struct form form)
{
    struct exchange *exchange = exchange_new(comm, PATTERN_ALLTOALL);
    struct peers peers = exchange_peers(exchange);
    set_blocks(exchange, &exchange->receive, in, peers);
    if (exchange_in_place(exchange, out.address))
        side_borrow_all(&exchange->send, &exchange->receive, peers.count);
    else
        set_blocks(exchange, &exchange->send, out, peers);
    return exchange_launch(exchange, form);
}

int impl_alltoall(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                  MPI_Count recvcount, MPI_Datatype recvtype, struct comm *comm, struct form form)
{
    return alltoall(comm, sent(sendbuf, sendcount, sendtype),
                    received(recvbuf, recvcount, recvtype), form);
}

int impl_alltoallv(const void *sendbuf, struct numbers sendcounts, struct numbers sdispls,
                   MPI_Datatype sendtype, void *recvbuf, struct numbers recvcounts,
                   struct numbers rdispls, MPI_Datatype recvtype, struct comm *comm,
                   struct form form)
{
    return alltoall(comm, varied(&SENDV_NAMES, sendbuf, sendcounts, sdispls, sendtype),
                    varied(&RECEIVEV_NAMES, recvbuf, recvcounts, rdispls, recvtype), form);
}

int impl_alltoallw(const void *sendbuf, struct numbers sendcounts, struct numbers sdispls,
                   const MPI_Datatype *sendtypes, void *recvbuf, struct numbers recvcounts,
                   struct numbers rdispls, const MPI_Datatype *recvtypes, struct comm *comm,
                   struct form form)
{
    return alltoall(comm, typed(&SENDW_NAMES, sendbuf, sendcounts, sdispls, sendtypes),
                    typed(&RECEIVEW_NAMES, recvbuf, recvcounts, rdispls, recvtypes), form);
}

enum spread { ONE_BLOCK_FOR_ALL, A_BLOCK_FOR_EACH };

static int with_neighbours(struct comm *comm, enum spread spread, struct layout out,
                           struct layout in, struct form form)
{
    struct neighbours neighbours;
    int error = comm_neighbours(comm, &neighbours);
    if (error)
        return error;
    struct peers to = {neighbours.out_count, .ranks = neighbours.out,
                       .cartesian = neighbours.cartesian};
    struct peers from = {neighbours.in_count, .ranks = neighbours.in,
                         .cartesian = neighbours.cartesian,
                         .keeps_empty = spread == ONE_BLOCK_FOR_ALL};
    struct exchange *exchange = exchange_new(comm, PATTERN_NEIGHBOUR);
    if (spread == ONE_BLOCK_FOR_ALL)
        exchange_regular(exchange, &exchange->send, out, to.count > 0);
    else
        exchange_listed(exchange, &exchange->send, out, to);
    exchange_listed(exchange, &exchange->receive, in, from);
    return exchange_launch(exchange, form);
}

int impl_neighbor_allgather(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                            void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                            struct comm *comm, struct form form)
{
    return with_neighbours(comm, ONE_BLOCK_FOR_ALL, sent(sendbuf, sendcount, sendtype),
                           received(recvbuf, recvcount, recvtype), form);
}

int impl_neighbor_allgatherv(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                             void *recvbuf, struct numbers recvcounts, struct numbers displs,
                             MPI_Datatype recvtype, struct comm *comm, struct form form)
{
    return with_neighbours(comm, ONE_BLOCK_FOR_ALL, sent(sendbuf, sendcount, sendtype),
                           varied(&GATHERV_NAMES, recvbuf, recvcounts, displs, recvtype), form);
}

int impl_neighbor_alltoall(const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                           void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                           struct comm *comm, struct form form)
{
    return with_neighbours(comm, A_BLOCK_FOR_EACH, sent(sendbuf, sendcount, sendtype),
                           received(recvbuf, recvcount, recvtype), form);
}

int impl_neighbor_alltoallv(const void *sendbuf, struct numbers sendcounts, struct numbers sdispls,
                            MPI_Datatype sendtype, void *recvbuf, struct numbers recvcounts,
                            struct numbers rdispls, MPI_Datatype recvtype, struct comm *comm,
                            struct form form)
{
    return with_neighbours(comm, A_BLOCK_FOR_EACH,
                           varied(&SENDV_NAMES, sendbuf, sendcounts, sdispls, sendtype),
                           varied(&RECEIVEV_NAMES, recvbuf, recvcounts, rdispls, recvtype), form);
}

int impl_neighbor_alltoallw(const void *sendbuf, struct numbers sendcounts, const MPI_Aint *sdispls,
                            const MPI_Datatype *sendtypes, void *recvbuf, struct numbers recvcounts,
                            const MPI_Aint *rdispls, const MPI_Datatype *recvtypes,
                            struct comm *comm, struct form form)
{
    struct numbers out = {sdispls, .wide = true};
    struct numbers in = {rdispls, .wide = true};
    return with_neighbours(comm, A_BLOCK_FOR_EACH,
                           typed(&SENDW_NAMES, sendbuf, sendcounts, out, sendtypes),
                           typed(&RECEIVEW_NAMES, recvbuf, recvcounts, in, recvtypes), form);
}
