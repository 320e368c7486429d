/* op.h: reduction operations, predefined and the user's. */
#ifndef MPISIM_OP_H
#define MPISIM_OP_H

#include "core/rank/datatype.h"

struct op {
    struct object object;
    bool commutative;
    void (*function)(void); /* NULL for a predefined one */
    bool large;             /* `function` takes an MPI_Count */
};

/* Reports an operation that a reduction may not use on this datatype. */
int op_check(const struct op *op, const struct datatype *type);

/* Sets inout = in op inout, for `count` elements of `type` in two packed streams. */
void op_apply_packed(const struct op *op, struct datatype *type, int64_t count, const void *in,
                     void *inout);

/* Whether the calling thread is inside a user's reduction function. */
bool op_is_running(void);

#endif
