/* call.h: the MPI call that a thread is in, and the faults found in it.
 * A generated entry point calls call_begin, checks and converts its arguments, calls the impl_
 * function, and returns through call_end. In between it holds the library's one lock, which is
 * let go only while the thread waits for the simulator. */
#ifndef MPISIM_CALL_H
#define MPISIM_CALL_H

#include "core/rank/call/object.h"
#include "rule_ids.h"

#include <mpi.h>

enum call_flag {
    CALL_ANY_TIME = 1,    /* legal before MPI_Init and after MPI_Finalize, from any thread */
    CALL_STARTS_MPI = 2,  /* MPI_Init, MPI_Init_thread and MPI_Session_init */
    CALL_WORLD_MODEL = 4, /* a session is not enough */
    CALL_ANY_THREAD = 8,  /* legal from any thread at any thread level */
    CALL_COMMUNICATES = 16,
    CALL_NO_HANDLER = 32, /* MPI_T: errors are only returned */
    CALL_COLLECTIVE = 64,
    CALL_FINALIZES = 128,
    CALL_RECEIVES = 256,      /* a message may fill less than the buffer that it writes */
    CALL_HAS_NO_BUFFER = 512, /* so whatever it sends is the library's own memory */
};

struct call_info {
    const char *name; /* "MPI_Send", also for MPI_Send_c */
    unsigned flags;
};

/* The message that a call is starting or completing. */
struct call_message {
    struct call_subject subject;
    site_id site; /* where it was started; 0 for the current call */
    call_id call;
};

struct call {
    const struct call_info *info;
    const void *caller;          /* the return address into the program */
    site_id site;                /* 0 until call_site is asked */
    call_id id;                  /* 0 until call_identify is asked */
    struct object *error_target; /* whose handler hears of an error; NULL for MPI_COMM_SELF's */
    bool large;                  /* the large-count form */
    bool logged;                 /* it has written an entry */
    bool is_told;                /* its thread's latest FACT_CALL is of this one */
    struct call *outer;          /* the call whose callback made this one */
    bool has_extra_threads;      /* see threads.h */
    bool has_session;            /* an argument so far belongs to `session`... */
    struct session *session;     /* ...which is NULL for the World Model */
    struct call *prev, *next;
    const struct call_message *message; /* or NULL */
};

/* An array argument that is int[] in one form of a call, and MPI_Count[] or MPI_Aint[] in
 * the other. */
struct numbers {
    const void *base;
    bool wide;
};

static inline int64_t numbers_at(struct numbers numbers, int64_t index)
{
    return numbers.wide ? ((const int64_t *)numbers.base)[index]
                        : ((const int *)numbers.base)[index];
}

/* One impl_ function serves the blocking, nonblocking and persistent forms of an operation. */
enum form_kind { FORM_BLOCKING, FORM_NONBLOCKING, FORM_PERSISTENT };

struct form {
    enum form_kind kind;
    MPI_Request *request; /* NULL if blocking */
    MPI_Status *status;   /* of a blocking form that has one; may be MPI_STATUS_IGNORE */
};

#define BLOCKING ((struct form){.kind = FORM_BLOCKING})

/* Returns MPI_SUCCESS if the call may go ahead. Either way, call_end must follow. */
int call_begin(struct call *call, const struct call_info *info, const void *caller);

/* The same, for work on the library's state that is no MPI call. */
static inline void call_begin_quietly(struct call *call)
{
    static const struct call_info nameless = {"", CALL_ANY_TIME | CALL_NO_HANDLER};
    call_begin(call, &nameless, NULL);
}

/* The same for something that is not an MPI call, such as a store or a call of free. */
void call_begin_aside(struct call *call, const void *caller);

/* Hands `error`, if it is one, to the error handler, and returns it. The call holds a reference
 * to its error target, so set that through call_blame. */
int call_end(struct call *call, int error);

/* Makes `object`'s handler the one that hears of an error in the current call. */
void call_blame(struct object *object);

struct call *call_current(void);

/* Where the program made the current call. */
site_id call_site(void);

call_id call_identify(void);

/* Reports a rule as broken by the current call, and returns the rule's MPI error class, which is
 * MPI_SUCCESS for a rule that lets the call go on:
 *     return call_fault(RULE_INVALID_COLOR, .color = DECIMAL(color)); */
#define call_fault(rule, ...) call_fault_at(rule, AT(), __VA_ARGS__)

/* The same, with the site of one label, `.freed = site`, or of several, `AT(.a = x, .b = y)`. */
#define call_fault_with(rule, site, ...) call_fault_at(rule, AT(site), __VA_ARGS__)
#define call_fault_at(rule, sites, ...) fault_report(FAULT(rule, sites, __VA_ARGS__))

/* A site is a site_id of this process, or comes from site_elsewhere or site_in_call. Where it is
 * 0 the label is left out, but for the first, which then goes under the current call. */
struct fault {
    enum rule_id rule;
    const char *const *arguments;
    const void *sites; /* one rule_site for each label */
    size_t sites_bytes;
    uint64_t count; /* 0 means 1 */
};
#define FAULT(rule, sites, ...)                                                                    \
    (&(struct fault){(rule).id, RULE_ARGUMENTS(rule, __VA_ARGS__),                                 \
                     &(typeof(*(rule).labels)){UNBRACKETED sites},                                 \
                     sizeof *(rule).labels +                                                       \
                         ASSERTING(sizeof *(rule).labels <= FINDING_PLACES * sizeof(rule_site),    \
                                   "a rank cannot report so many labels")})
#define AT(...) (__VA_ARGS__)
#define UNBRACKETED(...) __VA_ARGS__
SELDOM int fault_report(const struct fault *fault);

static inline rule_site site_elsewhere(struct place place)
{
    return place.site ? (rule_site)(place.process + 1) << 32 | place.site : 0;
}

/* One of the calls that this process has made there. */
#define SITE_HAS_CALL ((rule_site)1 << 63)
static inline rule_site site_in_call(site_id site, call_id call)
{
    return site && call ? SITE_HAS_CALL | (rule_site)call << 32 | site : site;
}

/* A site of this process. */
struct place place_here(site_id site);

/* Stops the run with exit status 2: mpisim cannot do `what`. */
_Noreturn void call_unsupported(const char *what);

#endif
