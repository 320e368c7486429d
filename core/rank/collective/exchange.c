#include "core/rank/collective/exchange.h"

#include "core/rank/buffers/unset.h"
#include "core/rank/call/memory.h"
#include "core/rank/collective/op_freedom.h"
#include "core/rank/collective/overlap.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/transport/late_read.h"
#include "core/rank/transport/link.h"

#include <stdlib.h>
#include <string.h>

const struct side_names SEND_NAMES = {"sendbuf", "sendcount", NULL, "sendtype"};
const struct side_names RECEIVE_NAMES = {"recvbuf", "recvcount", NULL, "recvtype"};

static int check_buffers(struct exchange *exchange)
{
    if (exchange->request.persistent) {
        side_check_arrays(&exchange->send, exchange->made_at);
        side_check_arrays(&exchange->receive, exchange->made_at);
    }
    int error = side_check(&exchange->send);
    if (error || (error = side_check(&exchange->receive)))
        return error;
    if (exchange->share.round > 0)
        return MPI_SUCCESS;
    return overlap_check(&exchange->send, &exchange->receive,
                         exchange->share.pattern == PATTERN_SCATTER);
}

static int start(struct request *request)
{
    struct exchange *exchange = (struct exchange *)request;
    struct side *send = &exchange->send;
    struct side *receive = &exchange->receive;
    int error = check_buffers(exchange);
    if (error)
        return error;
    if (send->whole.type && exchange->op && !exchange->op->function)
        unset_check_operand(send->whole);
    else if (send->whole.type)
        unset_check_message(send->whole);

    struct entry entry = link_entry(ENTRY_COLLECTIVE);
    entry.collective = exchange->share;
    entry.collective.send_rows = send->part_count;
    entry.collective.receive_rows = receive->part_count;
    uint64_t tables = side_table_bytes(send) + side_table_bytes(receive);
    unsigned char *to = link_payload(&entry.payload, tables + send->bytes);
    side_pack(send, side_write_table(receive, side_write_table(send, to)));
    if (!request->blocking) {
        side_take(send);
        side_take(receive);
        if (send->bytes > 0 && late_read_applies(false))
            side_read_late(send, (int64_t)tables);
    }
    exchange->share.round++;
    request_submit(request, &entry);
    return MPI_SUCCESS;
}

/* Where several members fold the same operands, or some of them, one stands for all. */
static bool tries_freedoms(const struct exchange *exchange)
{
    const struct comm *comm = exchange->comm;
    enum collective_pattern pattern = exchange->share.pattern;
    if (pattern == PATTERN_SCAN || pattern == PATTERN_EXSCAN)
        return comm->rank == comm->size - 1;
    return pattern != PATTERN_ALLREDUCE || comm->rank == 0;
}

/* Folds from the right, so that each step is `in op inout` and rank order is kept. */
static void unpack_folded(const struct exchange *exchange, const unsigned char *operands,
                          int64_t bytes)
{
    const struct side *receive = &exchange->receive;
    if (tries_freedoms(exchange))
        op_freedom_check(exchange->op,
                         &(struct operands){receive->whole.type, receive->whole.count, operands,
                                            (int)(bytes / receive->bytes)},
                         exchange->made_at);
    const unsigned char *operand = operands + bytes - receive->bytes;
    unsigned char *total = memory_copy(operand, receive->bytes, 1);
    while (operand - operands >= receive->bytes) {
        operand -= receive->bytes;
        op_apply_packed(exchange->op, receive->whole.type, receive->whole.count, operand, total);
    }
    side_unpack(receive, total);
    free(total);
}

static void write_result(const struct exchange *exchange, const struct completion *completion)
{
    const struct side *receive = &exchange->receive;
    int64_t bytes = (int64_t)completion->payload.bytes;
    if (receive->bytes == 0 || bytes < receive->bytes)
        return;
    const unsigned char *result = payload_data(link_heap(), &completion->payload);
    if (completion->flags & COMPLETION_UNEVEN)
        side_unpack_uneven(receive, result);
    else if (exchange->share.op == OP_OF_USER)
        unpack_folded(exchange, result, bytes);
    else
        side_unpack(receive, result);
}

static void deliver(struct request *request, struct completion *completion)
{
    struct exchange *exchange = (struct exchange *)request;
    struct side *receive = &exchange->receive;
    if (completion->flags & COMPLETION_TOLERABLE &&
        errhandler_ends_program(&exchange->comm->object))
        request->error = MPI_SUCCESS;
    side_check_arrays(&exchange->send, exchange->made_at);
    side_check_arrays(receive, exchange->made_at);
    side_return(&exchange->send);
    if (side_return(receive))
        write_result(exchange, completion);
}

static void preview(struct request *request, const struct completion *completion)
{
    const struct exchange *exchange = (const struct exchange *)request;
    if (!side_inspect(&exchange->receive))
        return;
    write_result(exchange, completion);
    side_accept_contents(&exchange->receive);
}

static void destroy(struct request *request)
{
    struct exchange *exchange = (struct exchange *)request;
    side_clear(&exchange->send);
    side_clear(&exchange->receive);
    if (exchange->op)
        object_release(&exchange->op->object);
}

static const struct request_class exchange_class = {.size = sizeof(struct exchange),
                                                    .start = start,
                                                    .deliver = deliver,
                                                    .preview = preview,
                                                    .destroy = destroy};

struct exchange *exchange_new(struct comm *comm, enum collective_pattern pattern)
{
    struct exchange *exchange = request_new(&exchange_class, &comm->object);
    exchange->comm = comm;
    exchange->share = share_begin(comm, pattern);
    exchange->send.access = ACCESS_READ;
    exchange->receive.access = ACCESS_WRITE;
    return exchange;
}

struct peers exchange_peers(const struct exchange *exchange)
{
    const struct comm *comm = exchange->comm;
    bool peers_come_second = comm->remote && comm->member == comm->rank;
    return (struct peers){.count = comm->peer_count, .first = peers_come_second ? comm->size : 0};
}

struct role exchange_set_root(struct exchange *exchange, int root)
{
    const struct comm *comm = exchange->comm;
    if (root == MPI_PROC_NULL)
        return (struct role){0};
    exchange->share.root = root == MPI_ROOT ? comm->member : exchange_peers(exchange).first + root;
    return (struct role){.root = exchange->share.root == comm->member, .leaf = root != MPI_ROOT};
}

void exchange_regular(struct exchange *exchange, struct side *side, struct layout layout,
                      int blocks)
{
    if (!exchange->error)
        exchange->error = side_set_regular(side, &layout, blocks);
}

void exchange_listed(struct exchange *exchange, struct side *side, struct layout layout,
                     struct peers peers)
{
    if (!exchange->error)
        exchange->error = side_set_listed(side, &layout, &peers);
}

static void describe_sides(struct exchange *exchange)
{
    const struct side *send = &exchange->send;
    const struct side *receive = &exchange->receive;
    struct share *share = &exchange->share;
    share->send = send->block;
    share->receive = receive->block;
    if (send->listed || send->whole.type)
        share->flags |= SHARE_SENDS | (send->listed ? SHARE_SEND_TABLE : 0);
    if (receive->listed || receive->whole.type)
        share->flags |= SHARE_RECEIVES | (receive->listed ? SHARE_RECEIVE_TABLE : 0);
}

/* The _init calls are matched like any collective, and name the series of rounds that follow. */
static int declare(struct exchange *exchange)
{
    struct entry entry = link_entry(ENTRY_COLLECTIVE);
    entry.collective = exchange->share;
    entry.collective.flags |= SHARE_DECLARES;
    struct completion completion = request_perform(&entry);
    exchange->share.series = (uint32_t)completion.tag;
    return completion.error;
}

int exchange_launch(struct exchange *exchange, struct form form)
{
    describe_sides(exchange);
    exchange->made_at = call_site();
    int error = exchange->error;
    if (!error && form.kind != FORM_BLOCKING) {
        side_pin_arrays(&exchange->send);
        side_pin_arrays(&exchange->receive);
    }
    if (!error && form.kind == FORM_PERSISTENT)
        error = declare(exchange);
    if (!error)
        return request_launch(&exchange->request, form);
    object_release(&exchange->request.object);
    return error;
}
