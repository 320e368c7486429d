/* op.h: reduction operations, predefined and the user's. */
#ifndef MPISIM_OP_H
#define MPISIM_OP_H

#include "core/rank/datatype/datatype.h"
#include "core/rank/languages/callback.h"

/* Calls a function of another language or ABI; see callback.h. `type` is in the standard ABI. */
typedef void op_adapter(any_function *function, void *in, void *inout, int64_t count, void *type);

EXPORT void mpisim_op_adapt(void *handle, op_adapter *adapter);

struct op {
    struct object object;
    bool commutative;
    any_function *function; /* NULL for a predefined one */
    bool large;             /* `function` takes an MPI_Count */
    op_adapter *adapter;
};

/* Predefines the operations; datatype_setup calls it. */
void op_setup(void);

/* The object behind a predefined handle such as MPI_SUM. */
struct op *op_predefined(MPI_Op handle);

/* Reports an operation that a reduction may not use on this datatype. */
int op_check(const struct op *op, const struct datatype *type);

/* The same for MPI_Accumulate and its kin, which take no user's operation, but do take
 * MPI_REPLACE and derived datatypes of one predefined type. MPI_NO_OP needs `fetches`. */
int op_check_accumulate(const struct op *op, const struct datatype *type, bool fetches);

/* Sets inout = in op inout with a user's function, for two buffers that are laid out alike. */
void op_apply(const struct op *op, const void *in, struct buffer inout);

/* Sets inout = in op inout, for `count` elements of `type` in two packed streams. */
void op_apply_packed(const struct op *op, struct datatype *type, int64_t count, const void *in,
                     void *inout);

/* Whether the calling thread is inside a user's reduction function. */
bool op_is_running(void);

#endif
