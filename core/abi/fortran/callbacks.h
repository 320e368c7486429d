/* callbacks.h: calling the program's Fortran procedures from MPI. */
#ifndef MPISIM_FORTRAN_CALLBACKS_H
#define MPISIM_FORTRAN_CALLBACKS_H

#include "core/rank/languages/callback.h"

#include <mpi.h>

/* The procedure itself, or the standard ABI's constant for a predefined one that does nothing. */
any_function *callback_in(any_function *procedure);

/* Each takes the Fortran handle of an object that was just made with such a procedure. */
void adapt_keyval(int keyval);
void adapt_old_keyval(int keyval);
void adapt_errhandler(int errhandler);
void adapt_op(int op);
void adapt_op_c(int op);

/* Generalised requests and data representations have no adapters. They get the relay functions,
 * and as their state a closure, which holds the program's procedures and state. */
void *closure_to_query(any_function *query, any_function *release, any_function *cancel,
                       MPI_Aint *state);
MPI_Grequest_query_function relay_query_fn;
MPI_Grequest_free_function relay_free_fn;
MPI_Grequest_cancel_function relay_cancel_fn;

void *closure_to_convert(any_function *read, any_function *write, any_function *extent,
                         const MPI_Aint *state);
MPI_Datarep_conversion_function relay_read_conversion_fn, relay_write_conversion_fn;
MPI_Datarep_conversion_function_c relay_read_conversion_fn_c, relay_write_conversion_fn_c;
MPI_Datarep_extent_function relay_dtype_file_extent_fn;

#endif
