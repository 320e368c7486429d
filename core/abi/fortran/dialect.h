/* dialect.h: what differs between the Fortran ABIs of MPI libraries.
 * This is the standard ABI's. Another dialect is a header with the same names; compile this folder
 * and fortran_entries.c with -DFORTRAN_DIALECT='"ITS_HEADER"', and define its common blocks. */
#ifndef MPISIM_DIALECT_H
#define MPISIM_DIALECT_H

#include "core/rank/call/object_kind.h"

#include <mpi.h>

typedef int converter(int value);

#ifdef FORTRAN_DIALECT
#include FORTRAN_DIALECT
#else
#include "core/abi/fortran/sentinels.h"

/* Whether the library also serves mpisim's own modules. */
#define DIALECT_HAS_MODULES 1

/* The converters to and from the standard ABI for a kind of constants.lua; NULL if it needs none.
 */
#define DIALECT_IMPORTER(kind) NULL
#define DIALECT_EXPORTER(kind) NULL

/* Whether an address is that of a sentinel. */
#define DIALECT_IS(name, address) ((const void *)(address) == DIALECT_##name)
#define DIALECT_BOTTOM mpisim_bottom_
#define DIALECT_IN_PLACE mpisim_in_place_
#define DIALECT_BUFFER_AUTOMATIC mpisim_buffer_automatic_
#define DIALECT_STATUS_IGNORE mpisim_status_ignore_
#define DIALECT_STATUSES_IGNORE mpisim_statuses_ignore_
#define DIALECT_ERRCODES_IGNORE mpisim_errcodes_ignore_
#define DIALECT_UNWEIGHTED mpisim_unweighted_
#define DIALECT_WEIGHTS_EMPTY mpisim_weights_empty_
#define DIALECT_ARGV_NULL mpisim_argv_null_
#define DIALECT_ARGVS_NULL mpisim_argvs_null_

#define DIALECT_STATUS_SIZE MPI_F_STATUS_SIZE

static inline void dialect_status_in(const int *theirs, MPI_Status *ours)
{
    *ours = *(const MPI_Status *)theirs;
}

static inline void dialect_status_out(const MPI_Status *ours, int *theirs)
{
    *(MPI_Status *)theirs = *ours;
}

static inline void *dialect_handle_in(enum object_kind kind, int handle)
{
    return (void *)(intptr_t)handle; /* NOLINT(performance-no-int-to-ptr) */
}

static inline int dialect_handle_out(enum object_kind kind, const void *handle)
{
    return (int)(intptr_t)handle;
}

/* The value of an attribute, which for a predefined keyval may be a constant. */
static inline intptr_t dialect_attribute_out(int their_keyval, intptr_t value)
{
    return value;
}

/* The displacement of a view, which may be a constant. */
static inline MPI_Offset dialect_view_start(MPI_Offset displacement)
{
    return displacement;
}

/* Converts the constants among the integers that MPI_Type_get_contents gave. */
static inline void dialect_contents_out(MPI_Datatype datatype, int *integers)
{
}
#endif

static inline int convert(converter *function, int value)
{
    return function ? function(value) : value;
}

#endif
