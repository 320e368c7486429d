/* intercept.h: what happens between the program's call and the real library's.
 * The recorder defines the PMPI_ names too, since Fortran layers call those. calls.lua writes the
 * functions, and gives each a shape and a handler. */
#ifndef MPISIM_RECORD_INTERCEPT_H
#define MPISIM_RECORD_INTERCEPT_H

#include "tools/record/library/vendor.h"
#include "tools/record/log.h"

enum parameter_role {
    ROLE_DEST,
    ROLE_SOURCE,
    ROLE_TAG,
    ROLE_COMM,
    ROLE_COUNT, /* of requests */
    ROLE_REQUEST,
    ROLE_STATUS,
    ROLE_FLAG,
    ROLE_INDEX,
    ROLE_OUTCOUNT,
    ROLES,
};

enum trait {
    TRAIT_MAY_BUFFER = 1 << 0,
    TRAIT_COLLECTIVE = 1 << 1,
    TRAIT_INSTANT = 1 << 2, /* in the simulator, its request is complete from the start */
    TRAIT_POLLS = 1 << 3,
    TRAIT_PEEKS = 1 << 4,    /* it leaves complete requests as they are */
    TRAIT_BY_VALUE = 1 << 5, /* it takes a request, and not the address of one */
    TRAIT_LARGE = 1 << 6,    /* it is the large-count form */
};

/* Of any call, and one more for the place that is not used. */
enum { MOST_ARGUMENTS = 14 };

enum symbol_prefix { ENTRY_MPI, ENTRY_PMPI };

struct shape {
    const char *symbol; /* with its P */
    enum recorded_call call;
    unsigned traits;
    uint8_t positions[ROLES]; /* among the arguments, from 1; or 0 */
    int (*forward)(void *function, const word *arguments);
    uint8_t argument_count;
    const char *nonblocking; /* the symbol of that form, if this is the blocking one; or NULL */

    void *_Atomic real;
    void *tool; /* another profiling library's MPI_ function, which will call our PMPI_ one */
};

/* A handler has the recorder to itself, except during invoke. */
typedef int handler(const struct shape *shape, word *arguments);
handler intercept_start_log, intercept_finalize, intercept_unrecorded;
handler intercept_blocking, intercept_nonblocking, intercept_persistent, intercept_probe;
handler intercept_start, intercept_cancel, intercept_free;
handler intercept_complete_all, intercept_complete_any, intercept_complete_some;
handler intercept_test_window;

int intercept(struct shape *shape, enum symbol_prefix entry, const void *caller, word *arguments,
              handler *handle);

/* Makes the real call. */
int invoke(const struct shape *shape, const word *arguments);

/* Between two polls: lets other threads in, and other ranks if the plan yields. */
void await_turn(void);

/* Returns when the request is complete, and leaves it as it is. */
void await_request(word request);

static inline int int_argument(const struct shape *shape, const word *arguments,
                               enum parameter_role role)
{
    return (int)arguments[shape->positions[role]];
}

/* NULL if the call has no such argument. */
static inline void *pointer_argument(const struct shape *shape, const word *arguments,
                                     enum parameter_role role)
{
    return as_pointer(arguments[shape->positions[role]]);
}

static inline int request_count(const struct shape *shape, const word *arguments)
{
    if (!pointer_argument(shape, arguments, ROLE_REQUEST))
        return 0;
    return shape->positions[ROLE_COUNT] ? int_argument(shape, arguments, ROLE_COUNT) : 1;
}

static inline word request_argument(const struct shape *shape, const word *arguments, int index)
{
    word given = arguments[shape->positions[ROLE_REQUEST]];
    return shape->traits & TRAIT_BY_VALUE ? vendor_narrow(given)
                                          : vendor_handle_at(as_pointer(given), index);
}

static inline bool has_peer(const struct shape *shape, const word *arguments,
                            enum parameter_role role)
{
    return shape->positions[role] && int_argument(shape, arguments, role) != vendor.proc_null;
}

/* Whether a message fits the call's source, tag and communicator. */
static inline bool call_has_message(const struct shape *shape, const word *arguments)
{
    return vendor_has_message(int_argument(shape, arguments, ROLE_SOURCE),
                              int_argument(shape, arguments, ROLE_TAG),
                              arguments[shape->positions[ROLE_COMM]]);
}

static inline bool ignores_status(const struct shape *shape, const word *arguments)
{
    return arguments[shape->positions[ROLE_STATUS]] == vendor.status_ignore;
}

/* Where the call will put its statuses: in `spare`, if the program does not want them. */
static inline void *demand_status(const struct shape *shape, word *arguments, struct status *spare)
{
    if (ignores_status(shape, arguments))
        arguments[shape->positions[ROLE_STATUS]] = (word)spare;
    return pointer_argument(shape, arguments, ROLE_STATUS);
}

#endif
