#include "core/abi/fortran/callbacks.h"

#include "core/abi/fortran/dialect.h"
#include "core/rank/collective/op.h"
#include "core/rank/languages/binding.h"

#include <stdlib.h>

/* An attribute's value and state are INTEGERs in MPI-1's calls, and address-sized in the others. */
union fortran_integer {
    int narrow;
    MPI_Aint wide;
};

typedef void copy_procedure(int *object, int *keyval, union fortran_integer *state,
                            union fortran_integer *value, union fortran_integer *copy, int *keep,
                            int *ierror);
typedef void delete_procedure(int *object, int *keyval, union fortran_integer *value,
                              union fortran_integer *state, int *ierror);
typedef void errhandler_procedure(int *object, int *error);
typedef void op_procedure(void *in, void *inout, union fortran_integer *count, int *datatype);
typedef void query_procedure(MPI_Aint *state, int *status, int *ierror);
typedef void release_procedure(MPI_Aint *state, int *ierror);
typedef void cancel_procedure(MPI_Aint *state, int *complete, int *ierror);
typedef void convert_procedure(void *user, int *datatype, union fortran_integer *count, void *file,
                               MPI_Offset *position, MPI_Aint *state, int *ierror);
typedef void extent_procedure(int *datatype, MPI_Aint *extent, MPI_Aint *state, int *ierror);

static union fortran_integer number_of(intptr_t value, bool wide)
{
    return wide ? (union fortran_integer){.wide = value}
                : (union fortran_integer){.narrow = (int)value};
}

static int error_in(int ierror)
{
    return convert(DIALECT_IMPORTER(error), ierror);
}

static void copy_nothing(int *object, int *keyval, union fortran_integer *state,
                         union fortran_integer *value, union fortran_integer *copy, int *keep,
                         int *ierror)
{
    *keep = false;
    *ierror = MPI_SUCCESS;
}

static void copy_wide(int *object, int *keyval, union fortran_integer *state,
                      union fortran_integer *value, union fortran_integer *copy, int *keep,
                      int *ierror)
{
    copy->wide = value->wide;
    *keep = true;
    *ierror = MPI_SUCCESS;
}

static void copy_narrow(int *object, int *keyval, union fortran_integer *state,
                        union fortran_integer *value, union fortran_integer *copy, int *keep,
                        int *ierror)
{
    copy->narrow = value->narrow;
    *keep = true;
    *ierror = MPI_SUCCESS;
}

static void delete_nothing(int *object, int *keyval, union fortran_integer *value,
                           union fortran_integer *state, int *ierror)
{
    *ierror = MPI_SUCCESS;
}

static void convert_nothing(void *user, int *datatype, union fortran_integer *count, void *file,
                            MPI_Offset *position, MPI_Aint *state, int *ierror)
{
    *ierror = MPI_SUCCESS;
}

/* In Fortran the predefined callbacks are procedures, which a program may also call. */
#define SAME_AS(function) __attribute__((alias(#function)))
EXPORT SAME_AS(copy_nothing)
copy_procedure mpi_null_copy_fn_, mpi_comm_null_copy_fn_, mpi_type_null_copy_fn_,
    mpi_win_null_copy_fn_;
EXPORT SAME_AS(copy_wide)
copy_procedure mpi_comm_dup_fn_, mpi_type_dup_fn_, mpi_win_dup_fn_;
EXPORT SAME_AS(copy_narrow)
copy_procedure mpi_dup_fn_;
EXPORT SAME_AS(delete_nothing)
delete_procedure mpi_null_delete_fn_, mpi_comm_null_delete_fn_, mpi_type_null_delete_fn_,
    mpi_win_null_delete_fn_;
EXPORT SAME_AS(convert_nothing)
convert_procedure mpi_conversion_fn_null_, mpi_conversion_fn_null_c_;

any_function *callback_in(any_function *procedure)
{
    /* A program that is not position-independent has an address of its own for each name. */
    any_function *const idle[] = {
        (any_function *)mpi_null_delete_fn_,      (any_function *)mpi_comm_null_delete_fn_,
        (any_function *)mpi_type_null_delete_fn_, (any_function *)mpi_win_null_delete_fn_,
        (any_function *)mpi_conversion_fn_null_,  (any_function *)mpi_conversion_fn_null_c_,
    };
    for (size_t i = 0; i < COUNT_OF(idle); i++) {
        if (procedure == idle[i])
            return NULL;
    }
    return procedure;
}

struct attribute_arguments {
    int object, keyval;
    union fortran_integer value, state;
    int ierror;
};

static struct attribute_arguments arguments_of(const struct attribute_callback *callback, bool wide)
{
    return (struct attribute_arguments){
        .object = dialect_handle_out(callback->kind, callback->handle),
        .keyval = convert(DIALECT_EXPORTER(keyval), callback->keyval),
        .value = number_of(callback->value, wide),
        .state = number_of((intptr_t)callback->extra_state, wide),
    };
}

static int run_copy(const struct attribute_callback *callback, bool wide, intptr_t *copy, int *keep)
{
    struct attribute_arguments given = arguments_of(callback, wide);
    union fortran_integer result = {.wide = 0};
    ((copy_procedure *)callback->function)(&given.object, &given.keyval, &given.state, &given.value,
                                           &result, keep, &given.ierror);
    *copy = wide ? result.wide : result.narrow;
    return error_in(given.ierror);
}

static int run_delete(const struct attribute_callback *callback, bool wide)
{
    struct attribute_arguments given = arguments_of(callback, wide);
    ((delete_procedure *)callback->function)(&given.object, &given.keyval, &given.value,
                                             &given.state, &given.ierror);
    return error_in(given.ierror);
}

static int run_wide_copy(const struct attribute_callback *callback, intptr_t *copy, int *keep)
{
    return run_copy(callback, true, copy, keep);
}

static int run_narrow_copy(const struct attribute_callback *callback, intptr_t *copy, int *keep)
{
    return run_copy(callback, false, copy, keep);
}

static int run_wide_delete(const struct attribute_callback *callback)
{
    return run_delete(callback, true);
}

static int run_narrow_delete(const struct attribute_callback *callback)
{
    return run_delete(callback, false);
}

void adapt_keyval(int keyval)
{
    static const struct attribute_adapter adapter = {ATTRIBUTE_ADDRESS, run_wide_copy,
                                                     run_wide_delete};
    mpisim_keyval_adapt(convert(DIALECT_IMPORTER(keyval), keyval), &adapter);
}

void adapt_old_keyval(int keyval)
{
    static const struct attribute_adapter adapter = {ATTRIBUTE_INTEGER, run_narrow_copy,
                                                     run_narrow_delete};
    mpisim_keyval_adapt(convert(DIALECT_IMPORTER(keyval), keyval), &adapter);
}

static void run_errhandler(any_function *function, enum object_kind kind, void *handle, int error)
{
    int object = dialect_handle_out(kind, handle), code = convert(DIALECT_EXPORTER(error), error);
    ((errhandler_procedure *)function)(&object, &code);
}

void adapt_errhandler(int errhandler)
{
    mpisim_errhandler_adapt(dialect_handle_in(OBJECT_ERRHANDLER, errhandler), run_errhandler);
}

static void run_op(any_function *function, void *in, void *inout, union fortran_integer count,
                   void *type)
{
    int datatype = dialect_handle_out(OBJECT_DATATYPE, type);
    ((op_procedure *)function)(in, inout, &count, &datatype);
}

static void run_narrow_op(any_function *function, void *in, void *inout, int64_t count, void *type)
{
    run_op(function, in, inout, number_of(count, false), type);
}

static void run_wide_op(any_function *function, void *in, void *inout, int64_t count, void *type)
{
    run_op(function, in, inout, number_of(count, true), type);
}

void adapt_op(int op)
{
    mpisim_op_adapt(dialect_handle_in(OBJECT_OP, op), run_narrow_op);
}

void adapt_op_c(int op)
{
    mpisim_op_adapt(dialect_handle_in(OBJECT_OP, op), run_wide_op);
}

/* The callbacks get the program's own variable, since they often keep their progress in it. */
struct fortran_request_closure {
    query_procedure *query;
    release_procedure *release;
    cancel_procedure *cancel;
    MPI_Aint *state;
};

void *closure_to_query(any_function *query, any_function *release, any_function *cancel,
                       MPI_Aint *state)
{
    struct fortran_request_closure *closure = mpisim_binding_memory(1, sizeof *closure);
    *closure = (struct fortran_request_closure){
        (query_procedure *)query, (release_procedure *)release, (cancel_procedure *)cancel, state};
    return closure;
}

int relay_query_fn(void *extra_state, MPI_Status *status)
{
    const struct fortran_request_closure *closure = extra_state;
    int theirs[DIALECT_STATUS_SIZE], ierror = MPI_SUCCESS;
    dialect_status_out(status, theirs);
    closure->query(closure->state, theirs, &ierror);
    dialect_status_in(theirs, status);
    return error_in(ierror);
}

int relay_free_fn(void *extra_state)
{
    struct fortran_request_closure *closure = extra_state;
    int ierror = MPI_SUCCESS;
    closure->release(closure->state, &ierror);
    free(closure);
    return error_in(ierror);
}

int relay_cancel_fn(void *extra_state, int complete)
{
    const struct fortran_request_closure *closure = extra_state;
    int ierror = MPI_SUCCESS;
    closure->cancel(closure->state, &(int){complete != 0}, &ierror);
    return error_in(ierror);
}

/* It lasts as long as its data representation, which MPI never frees. */
struct fortran_datarep_closure {
    convert_procedure *read, *write;
    extent_procedure *extent;
    MPI_Aint state;
};

void *closure_to_convert(any_function *read, any_function *write, any_function *extent,
                         const MPI_Aint *state)
{
    struct fortran_datarep_closure *closure = mpisim_binding_memory(1, sizeof *closure);
    *closure = (struct fortran_datarep_closure){
        (convert_procedure *)read, (convert_procedure *)write, (extent_procedure *)extent, *state};
    return closure;
}

#define RELAY_CONVERSION(name, way, count_type, wide)                                              \
    int name(void *userbuf, MPI_Datatype datatype, count_type count, void *filebuf,                \
             MPI_Offset position, void *extra_state)                                               \
    {                                                                                              \
        struct fortran_datarep_closure *closure = extra_state;                                     \
        int type = dialect_handle_out(OBJECT_DATATYPE, datatype), ierror = MPI_SUCCESS;            \
        union fortran_integer number = number_of(count, wide);                                     \
        closure->way(userbuf, &type, &number, filebuf, &position, &closure->state, &ierror);       \
        return error_in(ierror);                                                                   \
    }

RELAY_CONVERSION(relay_read_conversion_fn, read, int, false)
RELAY_CONVERSION(relay_write_conversion_fn, write, int, false)
RELAY_CONVERSION(relay_read_conversion_fn_c, read, MPI_Count, true)
RELAY_CONVERSION(relay_write_conversion_fn_c, write, MPI_Count, true)

int relay_dtype_file_extent_fn(MPI_Datatype datatype, MPI_Aint *extent, void *extra_state)
{
    struct fortran_datarep_closure *closure = extra_state;
    int type = dialect_handle_out(OBJECT_DATATYPE, datatype), ierror = MPI_SUCCESS;
    closure->extent(&type, extent, &closure->state, &ierror);
    return error_in(ierror);
}
