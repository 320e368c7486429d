/* chooser.h: the one interface through which every freedom of the standard is decided.
 * Virtual time and the model give each choice a default. A chooser may overrule it with any
 * legal answer, also one that is not possible yet: the world then waits until it is. */
#ifndef MPISIM_CHOOSER_H
#define MPISIM_CHOOSER_H

#include "core/world/interface/observer.h"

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
    CHOICE_CLOCK,    /* a place that reads a clock: the milliseconds gained at each reading */
    CHOICE_TASK,     /* a place that creates OpenMP tasks: 1 has their creator run them at once */
    CHOICE_FURTHER,  /* a rank whose threads race often: how many more turns each place gets */
    CHOICE_KINDS,
};

enum {
    CHOICE_NONE = -1, /* a poll finds nothing */
    /* For MATCH, ANY, TURN and part 0 of READY, unless `last_call`: ask again when nothing else
     * moves. */
    CHOICE_LATER = -2,
};

/* The greater is a day, an hour, a minute and a little, so that every field of a date shows it. */
enum { CLOCK_GAIN_LEAST_MS = 1, CLOCK_GAIN_MOST_MS = 90061111 };

enum { FURTHER_TURNS_FEW = 512, FURTHER_TURNS_MANY = 8192 };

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
    bool (*stalled)(struct chooser *chooser);

    /* Optional, and just before the observers hear of it. A send can still be held or delayed. */
    void (*started)(struct chooser *chooser, struct operation *operation);
    void (*chose)(struct chooser *chooser, const struct choice *choice);
    void (*run_ended)(struct chooser *chooser);

    /* Set it with an answer of CHOICE_LATER, and the choices that are put off come back in this
     * order. Those with 0 come last, first in and first out. */
    uint64_t later_order;

    bool is_final;       /* world_setup_add_chooser keeps it last in the chain */
    struct world *world; /* set by the world */
};

/* A choice about the operation, without its options and answer. */
struct choice operation_choice(const struct operation *operation, enum choice_kind kind);

/* The send that a CHOICE_MATCH would take from that source now, or NULL. */
const struct operation *choice_offer(const struct choice *choice, int source);

/* What else a chooser may do to its world. An observer cannot, since its world is const. */

/* Ends the run, unless it has ended. `reason` is a printf format, or NULL. */
void world_stop(struct world *world, enum world_end end, const char *reason, ...)
    G_GNUC_PRINTF(3, 4);

/* Something has happened that may end a polling loop, and it shows from time `at` on. */
void world_progress(struct world *world, vtime at);

/* Asks again for the turn of every claim that a chooser has put off. */
void resource_recall(struct world *world);

/* It refuses the thread's poll, and would refuse its next `count` tries too. The
 * rank may be left to refuse some of those by itself; thread->skipped_polls says how many. */
void polling_skip(struct world *world, const struct thread *thread, uint32_t count);

/* Has the rank compare its state, or mark it `afresh`, after this call in vain.
 * If the state has come back, thread->inquiry.in_circle is `site` from the next call on. */
void polling_inquire(struct world *world, const struct thread *thread, const struct site *site,
                     bool afresh);

#endif
