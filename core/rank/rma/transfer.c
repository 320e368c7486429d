/* transfer.c: the calls that read, write and update a target's memory (12.3). */
#include "core/common/reduce.h"
#include "core/rank/buffers/guard.h"
#include "core/rank/buffers/unset.h"
#include "core/rank/call/check.h"
#include "core/rank/collective/op.h"
#include "core/rank/rma/epoch.h"
#include "core/rank/rma/pending.h"
#include "core/rank/transport/late_read.h"
#include "impl.h"

#include <stdlib.h>

struct rma_call {
    struct win *win;
    struct origin_side origin;
    int rank;
    MPI_Aint displacement;
    struct buffer target; /* its address is set last */
    const struct op *op;  /* NULL for a put or get */
};

/* As for a message, the receiving side may be longer (12.3.1). */
static int check_fit(struct buffer from, const char *from_name, struct buffer to,
                     const char *to_name)
{
    int64_t bytes = buffer_bytes(from);
    int64_t room = buffer_bytes(to);
    if (bytes == 0 || (from.type == to.type && bytes <= room))
        return MPI_SUCCESS;
    struct signature sent = datatype_signature(from.type, bytes);
    struct rma_data_rules rule = RULE_RMA_TRUNCATION;
    if (bytes <= room) {
        enum signature_verdict verdict =
            signature_compare(sent, datatype_signature(to.type, bytes));
        if (verdict == SIGNATURE_AGREES)
            return MPI_SUCCESS;
        rule = verdict == SIGNATURE_DIFFERS ? RULE_RMA_TYPE_MISMATCH : RULE_RMA_BYTE_AND_TYPED;
    }
    char from_text[SIGNATURE_TEXT_BYTES], to_text[SIGNATURE_TEXT_BYTES];
    signature_describe(to_text, datatype_signature(to.type, room), room);
    return call_fault(rule, .sent = signature_describe(from_text, sent, bytes), .from = from_name,
                      .received = to_text, .to = to_name);
}

static int check_types(const struct rma_call *transfer)
{
    const struct origin_side *origin = &transfer->origin;
    int error = MPI_SUCCESS;
    if (origin->data.type)
        error = check_fit(origin->data, "origin", transfer->target, "target");
    if (!error && origin->result.type)
        error = check_fit(transfer->target, "target", origin->result,
                          transfer->op ? "result" : "origin");
    if (!error && origin->data.type && !transfer->target.type->dense &&
        buffer_overlaps_itself(transfer->target))
        call_fault(RULE_RECEIVE_TYPE_OVERLAPS, .argument = "the target",
                   .datatype = datatype_name(transfer->target.type));
    return error;
}

static int check_origin(const struct rma_call *transfer)
{
    const struct origin_side *origin = &transfer->origin;
    int error = MPI_SUCCESS;
    if (origin->data.type)
        error = guard_check(origin->data, ACCESS_READ, "origin_addr");
    if (!error && origin->compare.type)
        error = guard_check(origin->compare, ACCESS_READ, "compare_addr");
    if (!error && origin->result.type)
        error =
            guard_check(origin->result, ACCESS_WRITE, transfer->op ? "result_addr" : "origin_addr");
    if (!error && origin->result.type && origin->data.type)
        guard_check_apart(origin->data, origin->result);
    if (!error && origin->compare.type)
        guard_check_apart(origin->compare, origin->result);
    return error;
}

/* Gives the target buffer its address. The simulator checks dynamic windows. */
static int locate_target(struct rma_call *transfer)
{
    const struct win_part *part = win_part(transfer->win, transfer->rank);
    int64_t offset;
    bool wild = __builtin_mul_overflow(transfer->displacement, part->unit, &offset);
    if (transfer->win->flavor != MPI_WIN_FLAVOR_DYNAMIC) {
        struct byte_span span = buffer_span(transfer->target);
        if (wild || offset < -span.start || offset > part->bytes - span.end)
            return call_fault(RULE_RMA_OUT_OF_BOUNDS, .target = DECIMAL(transfer->rank),
                              .displacement = DECIMAL(transfer->displacement),
                              .unit = DECIMAL(part->unit), .bytes = DECIMAL(span.end - span.start),
                              .size = DECIMAL(part->bytes), .start = DECIMAL(span.start));
    }
    transfer->target.address = (void *)(part->address + offset);
    return MPI_SUCCESS;
}

/* Describes `bytes` of the target, and packs as many of the origin's data after the description. */
static void fill_payload(const struct rma_call *transfer, int64_t bytes, struct entry *entry)
{
    const struct origin_side *origin = &transfer->origin;
    struct runs runs = runs_of_buffer(transfer->target, 0, bytes);
    int buffers = (origin->data.type != NULL) + (origin->compare.type != NULL);
    unsigned char *to = win_entry_set_runs(entry, runs, buffers * bytes);
    free(runs.items);
    if (origin->data.type)
        buffer_pack(origin->data, 0, bytes, to);
    if (origin->data.type && late_read_applies(false))
        late_read_add(origin->data, bytes, (int64_t)window_step_table_bytes(&entry->window));
    if (origin->compare.type)
        buffer_pack(origin->compare, 0, bytes, to + bytes);
}

static struct entry describe(const struct rma_call *transfer, int64_t bytes)
{
    const struct origin_side *origin = &transfer->origin;
    struct entry entry = win_entry(transfer->win, STEP_TRANSFER);
    entry.window.target = transfer->rank;
    entry.window.flags = (origin->data.type ? STEP_WRITES : 0) |
                         (origin->result.type ? STEP_FETCHES : 0) |
                         (origin->compare.type ? STEP_COMPARES : 0) |
                         (transfer->win->epoch == EPOCH_FENCE ? STEP_IN_FENCE : 0);
    if (transfer->op) {
        entry.window.op = transfer->op->object.handle;
        entry.window.type = transfer->target.type->basic;
    }
    fill_payload(transfer, bytes, &entry);
    return entry;
}

static int launch(struct rma_call *transfer, struct form form)
{
    struct win *win = transfer->win;
    const struct origin_side *origin = &transfer->origin;
    int64_t bytes = buffer_bytes(origin->data.type ? origin->data : transfer->target);
    bool moves = transfer->rank != MPI_PROC_NULL && bytes > 0;
    struct target *target;
    int error = check_peer(transfer->rank, win->comm->size, "target_rank");
    if (!error && moves && !(error = check_origin(transfer)) && !(error = check_types(transfer)))
        error = locate_target(transfer);
    if (error || (error = epoch_admit(win, transfer->rank, form.kind != FORM_BLOCKING, &target)))
        return error;
    if (!moves)
        return pending_launch(win, target, NULL, origin, form);
    if (origin->data.type && transfer->op && object_handle(&transfer->op->object) != MPI_REPLACE)
        unset_check_operand(origin->data);
    else if (origin->data.type)
        unset_check_message(origin->data);
    struct entry entry = describe(transfer, bytes);
    entry.window.flags |= form.kind == FORM_BLOCKING ? 0 : STEP_HAS_REQUEST;
    return pending_launch(win, target, &entry, origin, form);
}

int impl_put(struct buffer origin_addr, int target_rank, MPI_Aint target_disp,
             MPI_Count target_count, struct datatype *target_datatype, struct win *win,
             struct form form)
{
    struct rma_call transfer = {win,
                                {.data = origin_addr},
                                target_rank,
                                target_disp,
                                {NULL, target_count, target_datatype}};
    return launch(&transfer, form);
}

int impl_get(struct buffer origin_addr, int target_rank, MPI_Aint target_disp,
             MPI_Count target_count, struct datatype *target_datatype, struct win *win,
             struct form form)
{
    struct rma_call transfer = {win,
                                {.result = origin_addr},
                                target_rank,
                                target_disp,
                                {NULL, target_count, target_datatype}};
    return launch(&transfer, form);
}

static int launch_atomic(struct rma_call *transfer, struct form form)
{
    int error =
        op_check_accumulate(transfer->op, transfer->target.type, transfer->origin.result.type);
    if (transfer->op->object.handle == (uintptr_t)MPI_NO_OP)
        transfer->origin.data.type = NULL;
    return error ? error : launch(transfer, form);
}

int impl_accumulate(struct buffer origin_addr, int target_rank, MPI_Aint target_disp,
                    MPI_Count target_count, struct datatype *target_datatype, struct op *op,
                    struct win *win, struct form form)
{
    struct rma_call transfer = {
        win, {.data = origin_addr}, target_rank, target_disp, {NULL, target_count, target_datatype},
        op};
    return launch_atomic(&transfer, form);
}

int impl_get_accumulate(struct buffer origin_addr, struct buffer result_addr, int target_rank,
                        MPI_Aint target_disp, MPI_Count target_count,
                        struct datatype *target_datatype, struct op *op, struct win *win,
                        struct form form)
{
    struct rma_call transfer = {
        win,         {.data = origin_addr, .result = result_addr}, target_rank,
        target_disp, {NULL, target_count, target_datatype},        op};
    return launch_atomic(&transfer, form);
}

static struct buffer element(const void *address, struct datatype *type)
{
    return (struct buffer){(void *)address, 1, type};
}

int impl_fetch_and_op(const void *origin_addr, void *result_addr, struct datatype *datatype,
                      int target_rank, MPI_Aint target_disp, struct op *op, struct win *win)
{
    if (!datatype->permanent)
        return call_fault(RULE_RMA_INVALID_ATOMIC_TYPE, .datatype = datatype_name(datatype));
    return impl_get_accumulate(element(origin_addr, datatype), element(result_addr, datatype),
                               target_rank, target_disp, 1, datatype, op, win, BLOCKING);
}

int impl_compare_and_swap(const void *origin_addr, const void *compare_addr, void *result_addr,
                          struct datatype *datatype, int target_rank, MPI_Aint target_disp,
                          struct win *win)
{
    /* Integers, logicals and bytes: the types of the bitwise and logical operations. */
    if (!datatype->permanent || !(reduce_supported((uintptr_t)MPI_BAND, datatype->basic) ||
                                  reduce_defined((uintptr_t)MPI_LAND, datatype->basic)))
        return call_fault(RULE_RMA_INVALID_ATOMIC_TYPE, .datatype = datatype_name(datatype));
    struct origin_side origin = {element(origin_addr, datatype), element(compare_addr, datatype),
                                 element(result_addr, datatype)};
    struct rma_call transfer = {win,
                                origin,
                                target_rank,
                                target_disp,
                                element(NULL, datatype),
                                (const struct op *)object_find(MPI_REPLACE, OBJECT_OP)};
    return launch(&transfer, BLOCKING);
}
