/* exchange.h: one member's request for a collective, of any pattern and in any form.
 * Make one, describe it, and launch it. The first error in the description sticks: later steps do
 * nothing, and exchange_launch returns it. */
#ifndef MPISIM_RANK_COLLECTIVE_EXCHANGE_H
#define MPISIM_RANK_COLLECTIVE_EXCHANGE_H

#include "core/rank/collective/internal.h"
#include "core/rank/collective/op.h"
#include "core/rank/collective/side.h"

struct exchange {
    struct request request;
    struct comm *comm;
    struct share share;
    struct side send, receive;
    struct op *op; /* held; NULL unless it reduces */
    site_id made_at;
    int error;
};

extern const struct side_names SEND_NAMES, RECEIVE_NAMES;

/* The caller's part in a collective with no root and no data. */
static inline struct share share_begin(const struct comm *comm, enum collective_pattern pattern)
{
    return (struct share){
        .context = comm->context, .member = comm->member, .root = ROOT_UNKNOWN, .pattern = pattern};
}

struct exchange *exchange_new(struct comm *comm, enum collective_pattern pattern);

/* What the caller is to a collective with a root. On an intracommunicator the root is both. */
struct role {
    bool root, leaf;
};
struct role exchange_set_root(struct exchange *exchange, int root);

/* All the members that the caller exchanges data with, in rank order. */
struct peers exchange_peers(const struct exchange *exchange);

/* Whether `address` is MPI_IN_PLACE, and may be; the share then says so. Otherwise a side refuses
 * it. */
static inline bool exchange_in_place(struct exchange *exchange, const void *address)
{
    bool in_place = address == MPI_IN_PLACE && !exchange->comm->remote && !exchange->error;
    exchange->share.flags |= in_place ? SHARE_IN_PLACE : 0;
    return in_place;
}

void exchange_regular(struct exchange *exchange, struct side *side, struct layout layout,
                      int blocks);
void exchange_listed(struct exchange *exchange, struct side *side, struct layout layout,
                     struct peers peers);

/* Takes over the caller's reference. */
int exchange_launch(struct exchange *exchange, struct form form);

static inline struct layout sent(const void *address, MPI_Count count, MPI_Datatype type)
{
    return (struct layout){.names = &SEND_NAMES, .address = address, .count = count, .type = type};
}

static inline struct layout received(const void *address, MPI_Count count, MPI_Datatype type)
{
    return (struct layout){
        .names = &RECEIVE_NAMES, .address = address, .count = count, .type = type};
}

#endif
