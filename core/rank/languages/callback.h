/* callback.h: how attribute callbacks and error handlers of other languages and ABIs are called.
 * A binding creates the keyval or handler through the C entry point, with its own functions cast
 * to the C types, and then names the adapter that knows their real ones. */
#ifndef MPISIM_CALLBACK_H
#define MPISIM_CALLBACK_H

#include "core/common/base.h"
#include "core/rank/call/object_kind.h"

typedef void any_function(void);

/* How a value was set, or is wanted (MPI 5.0, 19.3.7). */
enum attribute_form {
    ATTRIBUTE_POINTER, /* C */
    ATTRIBUTE_ADDRESS, /* Fortran's xxx_SET_ATTR: an MPI_Aint */
    ATTRIBUTE_INTEGER, /* Fortran's ATTR_PUT: an int */
};

struct attribute_callback {
    any_function *function;
    enum object_kind kind;
    void *handle; /* in the standard ABI */
    int keyval;
    void *extra_state;
    intptr_t value; /* in the adapter's form */
};

/* The predefined callbacks, such as MPI_COMM_DUP_FN of the standard ABI, never reach it. */
struct attribute_adapter {
    enum attribute_form form;
    int (*copy)(const struct attribute_callback *callback, intptr_t *copy, int *keep);
    int (*delete)(const struct attribute_callback *callback);
    bool interpreted; /* its functions are not the addresses of the program's code */
};

EXPORT void mpisim_keyval_adapt(int keyval, const struct attribute_adapter *adapter);

/* This thread's next call to set or get an attribute passes the integer itself, in that form,
 * where C has the pointer. */
EXPORT void mpisim_attribute_form(enum attribute_form form);

typedef void errhandler_adapter(any_function *function, enum object_kind kind, void *handle,
                                int error);

EXPORT void mpisim_errhandler_adapt(void *errhandler, errhandler_adapter *adapter);

#endif
