/* operation.h: a send, receive or collective of the program, from its start to its end. */
#ifndef MPISIM_RECORD_OPERATION_H
#define MPISIM_RECORD_OPERATION_H

#include "tools/record/library/intercept.h"
#include "tools/record/library/journal.h"
#include "tools/record/library/match_watcher.h"

struct recorded_operation {
    unsigned traits;
    bool sends, receives, is_wildcard;
    bool is_persistent, is_active;
    bool is_instant; /* the simulator completes its request without a choice */
    bool is_cancelled;
    struct name name;
    struct note *match;   /* blank until the source is known; or NULL */
    struct note *unended; /* what to replay if the log ends first; or NULL */
    const void *variable; /* where the program had its request put */
    struct recorded_operation *prev, *next;
};

/* The operations behind a request handle, oldest first. There are several only if the library has
 * given one handle to sends that were complete at once. */
struct request_handle {
    word request;
    struct recorded_operation *operations;
    struct watch watch;
};

/* NULL for a request that no transfer has made. The result stays valid. */
struct request_handle *handle_find(word request);

/* NULL if it has none, or is NULL. */
static inline struct recorded_operation *handle_operation(const struct request_handle *handle)
{
    return handle ? handle->operations : NULL;
}

/* As the simulator would see it. */
enum request_state { REQUEST_INACTIVE, REQUEST_INSTANT, REQUEST_PENDING };

/* `operation` is that of a request which is not null; NULL if no transfer has made it. */
static inline enum request_state operation_state(const struct recorded_operation *operation)
{
    if (!operation)
        return REQUEST_PENDING;
    if (!operation->is_active)
        return REQUEST_INACTIVE;
    return operation->is_instant ? REQUEST_INSTANT : REQUEST_PENDING;
}

static inline enum request_state request_state_of(word request)
{
    return request == vendor.request_null ? REQUEST_INACTIVE
                                          : operation_state(handle_operation(handle_find(request)));
}

/* A wait or test has found its request complete. `status` may be NULL, unless it needs one. */
void handle_complete(struct request_handle *handle, const void *status, bool only_peeks);

static inline bool operation_needs_status(const struct recorded_operation *operation)
{
    return operation->match || operation->is_cancelled;
}

#endif
