/* check.h: the routine checks of arguments, for the entry points and for calls that must first
 * work out which of their arguments matter. Each reports a fault in the current call, under the
 * argument's name in the standard, and returns its error class or MPI_SUCCESS. */
#ifndef MPISIM_CHECK_H
#define MPISIM_CHECK_H

#include "core/rank/comm/comm.h"
#include "core/rank/datatype/datatype.h"
#include "core/rank/languages/callback.h"

#include <limits.h>

/* Each refuses a negative number: as MPI_ERR_COUNT, MPI_ERR_ARG and MPI_ERR_DIMS. */
int check_count(int64_t count, const char *argument);
int check_length(int64_t length, const char *argument);
int check_dimensions(int dimensions, const char *argument);

/* One of `size` ranks. A peer may also be MPI_PROC_NULL, and a source MPI_ANY_SOURCE too. */
int check_rank(int rank, int size, const char *argument);
int check_peer(int rank, int size, const char *argument);
int check_source(int rank, const struct comm *comm, const char *argument);
int check_root(int root, const struct comm *comm);

int check_tag(int tag, const char *argument);
int check_any_tag(int tag, const char *argument);

/* For a process that has asked for MPI_TAG_UB, and so knows how far its tags may go. */
void check_excuse_large_tags(void);

/* From `low` to `high`, both included. */
int check_range(int64_t value, int64_t low, int64_t high, const char *argument);

/* For a value that is none of the argument's constants. Always fails. */
int check_unknown_constant(int64_t value, const char *argument);

int check_text(const char *text, size_t longest, const char *argument);

int check_pointer(const void *pointer, const char *argument);
int check_function(any_function *function, const char *argument);

/* An array may be null if it has no elements. */
int check_array(const void *array, int64_t length, const char *argument);

/* Reports memory that is known to be too small for `length` items of `size` bytes. A null pointer
 * passes, and the check never fails. */
int check_room(const void *address, int64_t length, size_t size, const char *argument);

/* check_array and check_room, for an array that the call uses all of. */
int check_whole_array(const void *array, int64_t length, size_t size, const char *argument);
int check_numbers(struct numbers numbers, int64_t length, const char *argument);

/* object_resolve for a comm, win, file or session, whose handler then hears of the call's errors.
 */
int check_owner(const void *handle, enum object_kind kind, const char *argument, void *result);

/* The same for a handle that is passed by address, and that the call resolves for itself. */
int check_owner_address(const void *address, enum object_kind kind, const char *argument);

/* Sends the call's errors to the handler of MPI_FILE_NULL. Never fails. */
int check_blame_files(void);

/* Resolves a datatype that is to describe data in a transfer. */
int check_committed(MPI_Datatype handle, const char *argument, struct datatype **type);

/* Fills `buffer` from a call's three arguments. The memory itself is for guard_check. */
int check_buffer(struct buffer *buffer, const void *address, int64_t count, MPI_Datatype type,
                 const char *count_argument, const char *type_argument);

/* Makes `buffer` an empty one, in place of three arguments that do not matter. Never fails. */
int check_ignored_buffer(struct buffer *buffer);

/* Warns that the standard has removed the current call. Never fails. */
int check_removed(const char *replacement);

/* A result that does not fit an int is MPI_UNDEFINED (MPI 5.0, 2.5.8). */
static inline int narrow_count(MPI_Count count)
{
    return count > INT_MAX ? MPI_UNDEFINED : (int)count;
}

#endif
