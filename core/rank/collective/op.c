#include "core/rank/collective/op.h"

#include "core/common/basic.h"
#include "core/common/reduce.h"
#include "core/rank/buffers/guard.h"
#include "core/rank/call/memory.h"
#include "impl.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>

static const MPI_Op predefined_handles[] = {
    MPI_SUM,  MPI_MIN, MPI_MAX,  MPI_PROD,   MPI_BAND,   MPI_BOR,     MPI_BXOR,
    MPI_LAND, MPI_LOR, MPI_LXOR, MPI_MINLOC, MPI_MAXLOC, MPI_REPLACE, MPI_NO_OP,
};

static _Thread_local bool running;

static bool is(const struct op *op, MPI_Op handle)
{
    return op->object.handle == abi_value(handle);
}

static bool is_one_sided(const struct op *op)
{
    return is(op, MPI_REPLACE) || is(op, MPI_NO_OP);
}

void op_setup(void)
{
    BULKY static struct op predefined[COUNT_OF(predefined_handles)];
    for (size_t i = 0; i < COUNT_OF(predefined); i++) {
        object_predefine(&predefined[i].object, OBJECT_OP, predefined_handles[i]);
        predefined[i].commutative = !is_one_sided(&predefined[i]);
    }
}

struct op *op_predefined(MPI_Op handle)
{
    return CONTAINER_OF(object_find(handle, OBJECT_OP), struct op, object);
}

static const char *op_name(const struct op *op)
{
    return op->function ? "a user-defined operation" : reduce_name(op->object.handle);
}

bool op_is_running(void)
{
    return running;
}

static int check_arithmetic(const struct op *op, const struct datatype *type)
{
    if (reduce_defined(op->object.handle, type->basic))
        return MPI_SUCCESS;
    bool accepted = reduce_supported(op->object.handle, type->basic);
    return call_fault(accepted ? RULE_NONSTANDARD_REDUCTION : RULE_OP_UNDEFINED_FOR_TYPE,
                      .op = op_name(op), .datatype = basic_name(type->basic));
}

int op_check(const struct op *op, const struct datatype *type)
{
    if (op->function)
        return MPI_SUCCESS;
    if (is_one_sided(op))
        return call_fault(RULE_OP_NOT_ALLOWED, .op = op_name(op));
    if (!type->permanent)
        return call_fault(RULE_OP_ON_DERIVED_TYPE, .op = op_name(op),
                          .datatype = datatype_name(type));
    return check_arithmetic(op, type);
}

int op_check_accumulate(const struct op *op, const struct datatype *type, bool fetches)
{
    if (op->function || (is(op, MPI_NO_OP) && !fetches))
        return call_fault(RULE_OP_NOT_ALLOWED, .op = op_name(op));
    if (type->basic)
        return check_arithmetic(op, type);
    if (type->size == 0)
        return MPI_SUCCESS;
    return call_fault(RULE_OP_ON_DERIVED_TYPE, .op = op_name(op), .datatype = datatype_name(type));
}

static void call_function(const struct op *op, const void *in, struct buffer inout,
                          MPI_Datatype handle)
{
    MPI_Count count = inout.count;
    int narrow_count = (int)count;
    if (op->adapter)
        op->adapter(op->function, (void *)in, inout.address, count, handle);
    else if (op->large)
        ((MPI_User_function_c *)op->function)((void *)in, inout.address, &count, &handle);
    else
        ((MPI_User_function *)op->function)((void *)in, inout.address, &narrow_count, &handle);
}

void op_apply(const struct op *op, const void *in, struct buffer inout)
{
    /* The program may free the datatype of a pending reduction, but the function needs a handle. */
    struct object *type = &inout.type->object;
    bool borrows_handle = type->handle == 0;
    if (borrows_handle) {
        object_retain(type);
        object_publish(type);
    }
    bool was_running = running;
    running = true;
    int64_t most = op->large ? INT64_MAX : INT_MAX;
    for (int64_t done = 0; done < inout.count; done += most) {
        int64_t offset = done * inout.type->extent;
        struct buffer part = {(char *)inout.address + offset, smaller(most, inout.count - done)};
        call_function(op, (const char *)in + offset, part, object_handle(type));
    }
    running = was_running;
    if (borrows_handle)
        object_unpublish(type);
}

/* Unpacks a stream into new memory, laid out as the program's own. Free `*block` afterwards. */
static struct buffer lay_out(struct datatype *type, int64_t count, const void *stream, void **block)
{
    struct buffer buffer = {NULL, count, type};
    struct byte_span span = buffer_span(buffer);
    /* A function may copy whole structs, so their padding must be there too. */
    int64_t padding = smaller(llabs(type->extent), INT16_MAX);
    int64_t start = (span.start - padding) & -(int64_t)alignof(max_align_t);
    *block = memory_new((size_t)(span.end + padding - start), 1);
    buffer.address = (char *)*block - start;
    buffer_unpack(buffer, 0, buffer_bytes(buffer), stream);
    return buffer;
}

void op_apply_packed(const struct op *op, struct datatype *type, int64_t count, const void *in,
                     void *inout)
{
    if (count == 0 || type->size == 0)
        return;
    if (!op->function) {
        reduce_apply(op->object.handle, type->basic, in, inout, (size_t)(count * type->size));
        return;
    }
    bool aligned = ((uintptr_t)in | (uintptr_t)inout) % alignof(max_align_t) == 0;
    if (type->dense && type->true_lb == 0 && aligned) {
        op_apply(op, in, (struct buffer){inout, count, type});
        return;
    }
    void *in_block, *inout_block;
    struct buffer result = lay_out(type, count, inout, &inout_block);
    op_apply(op, lay_out(type, count, in, &in_block).address, result);
    buffer_pack(result, 0, buffer_bytes(result), inout);
    free(in_block);
    free(inout_block);
}

static void destroy(struct object *object)
{
    free(CONTAINER_OF(object, struct op, object));
}

int impl_op_create(void (*user_fn)(void), int commute, MPI_Op *op)
{
    struct op *operation = memory_new(1, sizeof *operation);
    object_init(&operation->object, OBJECT_OP, destroy);
    operation->function = user_fn;
    operation->commutative = commute != 0;
    operation->large = call_current()->large;
    *op = object_publish(&operation->object);
    return MPI_SUCCESS;
}

void mpisim_op_adapt(void *handle, op_adapter *adapter)
{
    struct object *object = object_find(handle, OBJECT_OP);
    if (object)
        CONTAINER_OF(object, struct op, object)->adapter = adapter;
}

int impl_op_free(MPI_Op *op)
{
    struct op *operation;
    int error = object_resolve(*op, OBJECT_OP, "op", &operation);
    if (error)
        return error;
    if (!operation->function) {
        call_fault(RULE_PREDEFINED_OBJECT_FREED, .type = "MPI_Op");
        return MPI_ERR_OP;
    }
    object_unpublish(&operation->object);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

int impl_op_commutative(struct op *op, int *commute)
{
    *commute = op->commutative;
    return MPI_SUCCESS;
}

static void reduce_buffers(const struct op *op, struct buffer in, struct buffer inout)
{
    int64_t bytes = buffer_bytes(in);
    if (op->function) {
        op_apply(op, in.address, inout);
    } else if (in.type->dense) {
        op_apply_packed(op, in.type, in.count, in.address, inout.address);
    } else {
        char *streams = memory_new(2, (size_t)bytes);
        buffer_pack(in, 0, bytes, streams);
        buffer_pack(inout, 0, bytes, streams + bytes);
        op_apply_packed(op, in.type, in.count, streams, streams + bytes);
        buffer_unpack(inout, 0, bytes, streams + bytes);
        free(streams);
    }
}

int impl_reduce_local(const void *inbuf, struct buffer inout, struct op *op)
{
    struct buffer in = {(void *)inbuf, inout.count, inout.type};
    int error;
    if ((error = op_check(op, inout.type)) || (error = guard_check(in, ACCESS_READ, "inbuf")) ||
        (error = guard_check(inout, ACCESS_WRITE, "inoutbuf")) ||
        (error = guard_check_apart(in, inout)))
        return error;
    reduce_buffers(op, in, inout);
    return MPI_SUCCESS;
}
