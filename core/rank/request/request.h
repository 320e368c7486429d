/* request.h: operations in flight, of every kind, as the rank sees them.
 * A kind embeds struct request first in its own struct and supplies a request_class. Blocking
 * calls use requests too, but give them no handle. */
#ifndef MPISIM_REQUEST_H
#define MPISIM_REQUEST_H

#include "core/rank/call/call.h"
#include "core/rank/datatype/datatype.h"

struct request;

struct request_class {
    size_t size;          /* of the kind's own struct */
    bool may_free_active; /* point-to-point only (MPI 5.0, 3.7.3) */

    /* Begins one round. It ends with request_submit, once for each operation that it needs, or
     * with none if there is nothing to wait for. An error leaves the request inactive. */
    int (*start)(struct request *request);

    /* Optional: takes the result of one operation, and may set request->status and ->error, or
     * submit a further operation. The caller releases the payload, unless this moves it out. */
    void (*deliver)(struct request *request, struct completion *completion);

    /* Optional: writes the data of an operation that stays pending, and whose buffer stays MPI's.
     */
    void (*preview)(struct request *request, const struct completion *completion);

    /* Optional: the program completes the round, or the freed request has run to its end. */
    void (*finish)(struct request *request);

    /* Optional: MPI_Request_get_status is about to say that it is complete, so the program may use
     * its buffers again. */
    void (*peek)(struct request *request);

    /* Optional: the program frees it while it is active. */
    void (*abandon)(struct request *request);

    /* Optional: MPI_Cancel on an active request. Without it, that is an error. */
    int (*cancel)(struct request *request);

    /* Optional: releases what the kind's struct refers to. */
    void (*destroy)(struct request *request);
};

enum { REQUEST_OPERATIONS = 2 };

/* What the hash of the rank's state knows of an active request: see core/rank/state/state.h. */
struct request_origin {
    uint64_t arguments; /* of the call that started it; 0 once it has had a result */
    uint64_t serial;
};

struct request {
    struct object object;
    const struct request_class *class;
    struct object *owner; /* the comm, win or file that it works on, held; may be NULL */
    bool persistent;
    bool active;              /* started, and not yet completed by the program */
    bool abandoned;           /* freed while active */
    bool awaited;             /* a thread is in a wait or test for it */
    bool advancing;           /* a thread is in request_advance for it, or in a flush */
    bool was_flushed;         /* by a thread that its waiter must then follow */
    bool blocking;            /* a blocking call waits for it as soon as it has started */
    bool settled;             /* its one operation is a send that needs no answer */
    uint32_t slot_to_look_at; /* once it has started; or 0 */
    site_id started_at;
    call_id started_in;                 /* 0 if it is blocking */
    uint32_t slots[REQUEST_OPERATIONS]; /* of the operations that have not been delivered; or 0 */
    struct section_copy *copies;        /* of Fortran array sections, which stand in for them */
    struct request_origin origin;
    MPI_Status status;
    int error;
};

/* A zeroed, inactive request with one reference. */
void *request_new(const struct request_class *class, struct object *owner);

/* Runs a new request in the given form: to its end, or started, or only given a handle.
 * Takes over the caller's reference; retain it first to read results from it afterwards. */
int request_launch(struct request *request, struct form form);

/* For `start` and `deliver`: logs an entry that begins an operation of this request. */
void request_submit(struct request *request, struct entry *entry);

/* The same for a receive, whose data may then arrive in `buffer` by itself: COMPLETION_IN_PLACE. */
void request_submit_into(struct request *request, struct entry *entry, struct buffer buffer);

/* Starts an inactive request, and blocks until an active one is complete. */
int request_start(struct request *request);
int request_wait(struct request *request, MPI_Status *status);

/* Asks once whether an active request is complete, and if so completes it. */
bool request_test(struct request *request);

/* Whether it has operations that have not been delivered. */
static inline bool request_is_pending(const struct request *request)
{
    return request->slots[0] != 0 || request->slots[1] != 0;
}

/* The index of the first that is neither NULL nor pending, or MPI_UNDEFINED. */
static inline int requests_first_complete(struct request *const *requests, int count)
{
    for (int i = 0; i < count; i++)
        if (requests[i] && !request_is_pending(requests[i]))
            return i;
    return MPI_UNDEFINED;
}

/* One wait or poll for the pending ones among the requests, some of which may be NULL. Returns
 * whether any operation was delivered. */
bool requests_ask(struct request *const *requests, int count, enum wait_mode mode, bool poll);

/* Delivers a reply. Returns how many operations it ends that the program still has. */
uint32_t requests_take_reply(const struct reply *reply);

/* One poll for any of an active request's operations, from any number of threads. Returns whether
 * one was delivered. */
bool request_advance(struct request *request);

/* Asks the simulator to cancel the messages of an active request. */
void request_cancel_operations(struct request *request);

/* Lets the process's other threads go on for a moment. */
void request_yield(void);

/* Moves the operation of `from`, if it has one, to a request that has none. */
void request_adopt(struct request *request, struct request *from);

/* Logs a send whose end nobody will wait for. */
void request_post(struct entry *entry);

/* Ends the round of an active request that is not pending, and returns its error. */
int request_finish(struct request *request, MPI_Status *status);

/* Lets an active request run to its end unwatched. It holds itself until then. */
void request_abandon(struct request *request);

/* Reports that the current call cannot take a request in that state, and returns the error. */
int request_misused(const struct request *request, const char *state);

/* One blocking operation that needs no class: logs the entry and returns its result, whose
 * payload the caller releases. */
struct completion request_perform(struct entry *entry);

#endif
