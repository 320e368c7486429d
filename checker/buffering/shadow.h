/* shadow.h: the run, done again with nothing buffered, as far as that goes.
 * Each thread has a queue of the steps that the real one has made and its shadow has not. The head
 * of a queue is always a wait for something that is incomplete. */
#ifndef MPISIM_SHADOW_H
#define MPISIM_SHADOW_H

#include "core/world/collective.h"

/* A start, or a wait for one operation. */
struct step {
    struct step *next;
    struct mirror *mirror;
    bool awaits;
    bool poll, repeated; /* a test or probe, and whether one had just failed */
    const struct site *site;
    uint32_t count;    /* as in struct choice */
    GPtrArray *rivals; /* mirrors that the wait could have returned in its place, or NULL */
};

/* An operation of the shadow. */
struct mirror {
    enum operation_kind kind;
    struct shadow_thread *thread;
    const struct site *site;
    struct ordinal name;
    uint32_t count;
    int holds;
    bool posted, complete;
    bool open;     /* it has yet to be matched, or its collective to be entered by all */
    bool optional; /* the run completed it without the others, as an MPI need not */
    bool soft;     /* a cancel may complete it at any time */
    struct step start, await;
    struct shadow_thread *waiter;

    struct communicator *communicator; /* held, since the shadow lags behind the run */
    int member;
    int peer_process; /* or -1 for a wildcard */
    int source, tag;  /* as ranks and tags are matched */
    int64_t bytes;
    bool probe;
    struct postbox *postbox;
    struct mirror *partner;               /* in the run, if that is known, while both are open */
    struct mirror *prev, *next;           /* in its postbox; `next` is also the list of spares */
    struct mirror *blocker;               /* an older receive that must be matched first */
    struct mirror *delayed, *delayed_too; /* the receives that wait for it to be matched or sent */
    GList wildcard;

    struct gathering *gathering;
    enum need need;
    GArray *sources;

    struct mirror *made_before; /* all mirrors form a list, which frees them */
};

/* The posted, open sends and receives of one mailbox. */
struct postbox {
    struct mirror *sends, *receives;
    int wildcards;
    GHashTable *tags; /* how many of the sends have each; NULL until postbox_has_offer */
};

struct gathering {
    uint64_t serial;
    const struct communicator *communicator;
    int root;
    int entered; /* in the run */
    int posted;  /* in the shadow */
    int first_missing;
    struct mirror *members[];
};

struct shadow_thread {
    const struct thread *real;
    struct step *head, *tail;
    size_t backlog;
    bool polling;                  /* the last thing that it did was to poll in vain */
    struct shadow_thread *sibling; /* the next thread of its process */
    GList ready;

    int visit;
    bool on_cycle, leads_to_cycle;
};

struct shadow {
    GPtrArray *threads;       /* in order of appearance */
    GPtrArray *first_threads; /* by process */
    GHashTable *postboxes;    /* by mailbox */
    GHashTable *gatherings;   /* by serial, until all members are posted */
    GQueue ready;             /* threads that can go on */
    GQueue wildcards;         /* posted, open receives from any source */
    size_t backlog;           /* of all threads together */
    size_t mirror_count, next_searched;
    bool inexact;  /* it may have done what no MPI would */
    bool unlinked; /* it has passed over a dependency that it cannot see */
    struct mirror *last_made, *spares;
};

void shadow_init(struct shadow *shadow);
void shadow_clear(struct shadow *shadow);

struct shadow_thread *shadow_thread_of(struct shadow *shadow, const struct thread *thread);

/* The mirror of an operation that has started. The caller holds it, and drops it later. */
struct mirror *shadow_start(struct shadow *shadow, const struct operation *operation);
void shadow_drop(struct shadow *shadow, struct mirror *mirror);

/* Frees what it keeps for a communicator that no mirror holds. */
void shadow_forget(struct shadow *shadow, const struct communicator *communicator);

/* Queues `mirror->await`, which the caller has filled in. */
void shadow_await(struct shadow *shadow, struct shadow_thread *thread, struct mirror *mirror);

/* The run has matched the two. */
void shadow_pair(struct shadow *shadow, struct mirror *send, struct mirror *receive);

/* Completes the operation without its partners. Withdrawing also gives up its match. */
void shadow_complete(struct shadow *shadow, struct mirror *mirror);
void shadow_withdraw(struct shadow *shadow, struct mirror *mirror);

/* Makes all the steps that have become possible. */
void shadow_advance(struct shadow *shadow);

/* Whether a posted send fits a receive from any source with that tag. */
bool postbox_has_offer(struct postbox *postbox, int tag);

/* The first member that has not been posted. */
int gathering_first_missing(struct gathering *gathering);

#endif
