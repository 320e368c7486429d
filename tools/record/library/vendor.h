/* vendor.h: the real MPI library in this process. The recorder is built without its headers, so it
 * passes every argument as a word, and knows only these few constants. */
#ifndef MPISIM_RECORD_VENDOR_H
#define MPISIM_RECORD_VENDOR_H

#include "core/common/base.h"

#include <string.h>

/* An int, a handle or a pointer. The 64-bit calling conventions pass them all alike, but leave the
 * upper half of an int undefined. */
typedef intptr_t word;

struct vendor {
    const char *name;
    size_t handle_bytes, status_bytes, source_offset;
    int any_source, proc_null, err_truncate, thread_multiple;
    word status_ignore, comm_world, comm_null, request_null;
};

enum { STATUS_WORDS = 4 };

/* Has room for any vendor's. */
struct status {
    word words[STATUS_WORDS];
};

extern struct vendor vendor;

/* Sets `vendor`. False if the library is not one that it knows. */
bool vendor_identify(void);

/* What the name would mean without the recorder, or NULL. */
void *vendor_symbol(const char *name);

/* Whether code is part of the library proper, whose calls to itself are not the program's. Its
 * Fortran layer is not. */
bool vendor_owns(const void *code);

/* Whether two functions come from different files. */
bool vendor_is_tool(const void *function, const void *real);

/* False for a process that another has spawned. */
bool vendor_find_rank(int *rank, int *ranks);

bool vendor_allows_threads(void);
bool vendor_is_truncation(int error);
bool vendor_is_cancelled(const void *status);

/* MPI_Request_get_status. */
bool vendor_is_complete(word request, struct status *status);

/* MPI_Iprobe. */
bool vendor_has_message(int source, int tag, word comm);

/* Libraries give one handle to all requests that are complete from the start. This replaces such a
 * request by one that is like it, and has a handle of its own. */
void vendor_make_distinct(void *request);

static inline word vendor_narrow(word handle)
{
    return vendor.handle_bytes == sizeof(int) ? (int)handle : handle;
}

static inline word vendor_handle_at(const void *handles, int index)
{
    return vendor.handle_bytes == sizeof(int) ? ((const int *)handles)[index]
                                              : ((const word *)handles)[index];
}

static inline int vendor_source(const void *status)
{
    int source;
    memcpy(&source, (const char *)status + vendor.source_offset, sizeof source);
    return source;
}

#endif
