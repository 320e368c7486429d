/* reduction.c: the collectives that combine data (6.9 to 6.11).
 * The simulator folds predefined operations. For a user's, it hands over the operands. */
#include "core/rank/call/check.h"
#include "core/rank/collective/exchange.h"
#include "core/rank/comm/construct.h"
#include "core/rank/transport/link.h"
#include "impl.h"

static const struct side_names OPERAND_NAMES = {"sendbuf", "count", NULL, "datatype"};
static const struct side_names RESULT_NAMES = {"recvbuf", "count", NULL, "datatype"};
static const struct side_names SCATTERED_NAMES = {"recvbuf", "recvcount", NULL, "datatype"};

struct reduction {
    const void *sendbuf;
    void *recvbuf;
    MPI_Count count;
    MPI_Datatype type;
};

/* Both sides have the one datatype, and an empty side would let a null one pass. An empty reduction
 * goes on, as in some libraries, with a type that the operation takes. */
static void check_null_type(struct exchange *exchange, struct reduction *reduction,
                            const struct op *op)
{
    if (exchange->error || reduction->type != MPI_DATATYPE_NULL || reduction->count < 0)
        return;
    int error = check_committed(reduction->type, OPERAND_NAMES.type, &(struct datatype *){NULL});
    if (reduction->count > 0)
        exchange->error = error;
    MPI_Op handle = object_handle(&op->object);
    reduction->type = handle == MPI_MINLOC || handle == MPI_MAXLOC ? MPI_2INT : MPI_INT;
}

static void set_result(struct exchange *exchange, const struct reduction *reduction)
{
    struct layout layout = {&RESULT_NAMES, reduction->recvbuf, reduction->count,
                            .type = reduction->type};
    exchange_regular(exchange, &exchange->receive, layout, 1);
}

/* Call it after the result is set. */
static void set_operand(struct exchange *exchange, const struct reduction *reduction,
                        bool may_be_in_place)
{
    struct layout layout = {&OPERAND_NAMES, reduction->sendbuf, reduction->count,
                            .type = reduction->type};
    bool in_place = may_be_in_place && exchange_in_place(exchange, reduction->sendbuf);
    if (in_place && exchange->receive.whole.count == reduction->count &&
        exchange->receive.whole.type) {
        side_borrow_buffer(&exchange->send, exchange->receive.whole, 1);
        return;
    }
    if (in_place) { /* the operand is more than the result, and stands for the memory of both */
        layout.names = &RESULT_NAMES;
        layout.address = reduction->recvbuf;
        exchange->receive.region_count = 0;
    }
    exchange_regular(exchange, &exchange->send, layout, 1);
}

static int launch(struct exchange *exchange, struct op *op, struct form form)
{
    const struct side *side = exchange->send.whole.type ? &exchange->send : &exchange->receive;
    const struct datatype *type = side->whole.type;
    if (type && !exchange->error) {
        exchange->error = op_check(op, type);
        exchange->share.op = op->function ? OP_OF_USER : op->object.handle;
        exchange->share.type = type->basic;
        exchange->op = op;
        object_retain(&op->object);
    }
    return exchange_launch(exchange, form);
}

int impl_reduce(const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
                struct op *op, int root, struct comm *comm, struct form form)
{
    struct reduction reduction = {sendbuf, recvbuf, count, datatype};
    struct exchange *exchange = exchange_new(comm, PATTERN_REDUCE);
    struct role role = exchange_set_root(exchange, root);
    if (role.root || role.leaf)
        check_null_type(exchange, &reduction, op);
    if (role.root)
        set_result(exchange, &reduction);
    if (role.leaf)
        set_operand(exchange, &reduction, role.root);
    return launch(exchange, op, form);
}

/* Everyone gets the result that rank 0 has folded. */
static int spread_result(struct comm *comm, const struct side *result)
{
    struct payload payload = {0};
    if (comm->rank == 0)
        side_pack(result, link_payload(&payload, result->bytes));
    int error = collective_spread(comm, 0, &payload);
    if (comm->rank != 0 && (int64_t)payload.bytes == result->bytes)
        side_unpack(result, payload_data(link_heap(), &payload));
    payload_release(link_heap(), &payload);
    return error;
}

int impl_allreduce(const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
                   struct op *op, struct comm *comm, struct form form)
{
    struct reduction reduction = {sendbuf, recvbuf, count, datatype};
    struct exchange *exchange = exchange_new(comm, PATTERN_ALLREDUCE);
    check_null_type(exchange, &reduction, op);
    set_result(exchange, &reduction);
    set_operand(exchange, &reduction, true);
    /* In the other forms, no member may depend on another's reaching a wait, so each folds. */
    if (!op->function || form.kind != FORM_BLOCKING || comm->remote || exchange->receive.bytes == 0)
        return launch(exchange, op, form);

    exchange->share.flags |= SHARE_FIRST_FOLDS;
    object_retain(&exchange->request.object);
    int error = launch(exchange, op, form);
    if (!error)
        error = spread_result(comm, &exchange->receive);
    object_release(&exchange->request.object);
    return error;
}

static int scan(struct comm *comm, enum collective_pattern pattern, struct reduction reduction,
                struct op *op, struct form form)
{
    struct exchange *exchange = exchange_new(comm, pattern);
    exchange->error = comm_require_intra(comm);
    check_null_type(exchange, &reduction, op);
    if (pattern == PATTERN_SCAN || comm->rank > 0)
        set_result(exchange, &reduction);
    set_operand(exchange, &reduction, true);
    return launch(exchange, op, form);
}

int impl_scan(const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
              struct op *op, struct comm *comm, struct form form)
{
    return scan(comm, PATTERN_SCAN, (struct reduction){sendbuf, recvbuf, count, datatype}, op,
                form);
}

int impl_exscan(const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
                struct op *op, struct comm *comm, struct form form)
{
    return scan(comm, PATTERN_EXSCAN, (struct reduction){sendbuf, recvbuf, count, datatype}, op,
                form);
}

/* The caller gets `own` of the reduction's elements, after the first `before`. */
static void set_scattered(struct exchange *exchange, const struct reduction *reduction,
                          MPI_Count before, MPI_Count own)
{
    struct layout layout = {&SCATTERED_NAMES, reduction->recvbuf, own, .type = reduction->type};
    exchange_regular(exchange, &exchange->receive, layout, 1);
    set_operand(exchange, reduction, true);
    if (!exchange->error)
        exchange->share.skip = before * exchange->receive.whole.type->size;
}

int impl_reduce_scatter_block(const void *sendbuf, void *recvbuf, MPI_Count recvcount,
                              MPI_Datatype datatype, struct op *op, struct comm *comm,
                              struct form form)
{
    struct reduction reduction = {sendbuf, recvbuf, recvcount * comm->size, datatype};
    struct exchange *exchange = exchange_new(comm, PATTERN_REDUCE_SCATTER);
    check_null_type(exchange, &reduction, op);
    set_scattered(exchange, &reduction, recvcount * comm->rank, recvcount);
    return launch(exchange, op, form);
}

int impl_reduce_scatter(const void *sendbuf, void *recvbuf, struct numbers recvcounts,
                        MPI_Datatype datatype, struct op *op, struct comm *comm, struct form form)
{
    static const uint64_t DIGEST_BASE = UINT64_C(0x100000001b3);
    struct reduction reduction = {sendbuf, recvbuf, 0, datatype};
    MPI_Count before = 0;
    uint64_t digest = 0;
    int error = check_numbers(recvcounts, comm->size, "recvcounts");
    for (int rank = 0; rank < comm->size && !error; rank++) {
        MPI_Count count = numbers_at(recvcounts, rank);
        error = check_count(count, "recvcounts");
        before += rank < comm->rank ? count : 0;
        reduction.count += count;
        digest = digest * DIGEST_BASE + (uint64_t)count;
    }
    if (error)
        return error;
    struct exchange *exchange = exchange_new(comm, PATTERN_REDUCE_SCATTER);
    exchange->share.digest = digest;
    side_keep_counts(&exchange->receive, "recvcounts", recvcounts, comm->size);
    check_null_type(exchange, &reduction, op);
    set_scattered(exchange, &reduction, before, numbers_at(recvcounts, comm->rank));
    return launch(exchange, op, form);
}
