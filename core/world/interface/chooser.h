/* chooser.h: the one interface through which every freedom of the standard is decided.
 * Virtual time and the model give each choice a default. A chooser may overrule it with any
 * legal answer, also one that is not possible yet: the world then waits until it is. */
#ifndef MPISIM_CHOOSER_H
#define MPISIM_CHOOSER_H

#include "core/world/interface/site.h"

struct operation;
struct thread;
struct world;

enum choice_kind {
    CHOICE_MATCH,    /* a wildcard receive or probe, or any polling probe: the source, or NONE */
    CHOICE_BUFFER,   /* a standard send: 1 completes it without its receive */
    CHOICE_SYNC,     /* a collective: 1 makes this rank wait for all the others */
    CHOICE_ANY,      /* a wait or test for any: the position among its active requests, or NONE */
    CHOICE_READY,    /* a test for all, or request `part` of a wait or test for some: 1 for yes */
    CHOICE_WITHHOLD, /* 1 holds a nonblocking message until its cancel, a put until its flush */
    CHOICE_CANCEL,   /* the cancel of an operation that is unmatched so far: 1 lets it win */
    CHOICE_START,    /* MPI_Startall: which of the requests that are left goes `part`-th */
    CHOICE_TURN,     /* a claim on a resource: how many claims are granted before it */
    CHOICE_EARLY,    /* MPI_Win_lock_all: 1 takes every lock before it returns */
    CHOICE_KINDS,
};

enum {
    CHOICE_NONE = -1, /* a poll finds nothing */
    /* For MATCH, ANY and TURN, unless `last_call`: ask again when nothing else moves. */
    CHOICE_LATER = -2,
};

/* The nth send, receive, collective or test that a thread makes through one MPI call, from 1.
 * Polls that find nothing are further attempts at the same one, so they move no other name. */
struct ordinal {
    const char *call; /* never freed */
    uint32_t nth, attempt;
};

/* Kind, job, rank, thread, name and part tell a choice apart; a recompile leaves them alone. */
struct choice {
    enum choice_kind kind;
    const struct thread *thread;
    struct ordinal name;
    uint32_t count; /* of the operation or wait, among all those of its thread, from 1 */
    uint32_t part;
    const struct site *site;
    const struct operation *operation; /* NULL for a wait: see thread->wait */
    const int *options; /* the answers possible now; at most 16 if no chooser is asked */
    int option_count;
    int answer; /* the default, or what the chooser before this one made of it */
    bool last_call;
};

/* Choosers form a chain: each sees the answer so far, and the last one has the final word. */
struct chooser {
    unsigned kinds; /* 1 << kind, for each kind that it wants to be asked */
    int (*choose)(struct chooser *chooser, const struct choice *choice);

    /* Optional: nothing can move. Returns true if the chooser has changed that. */
    bool (*stalled)(struct chooser *chooser, struct world *world);

    bool is_final; /* world_setup_add_chooser keeps it last in the chain */
};

#endif
