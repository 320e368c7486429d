/* operations.h: communicators, operations and claims, for all who read them. The headers of the
 * same names in engine/ say how each lives and ends. */
#ifndef MPISIM_WORLD_OPERATIONS_H
#define MPISIM_WORLD_OPERATIONS_H

#include "core/wire/collective.h"
#include "core/world/interface/state.h"
#include "core/world/order/order.h"

/* Members are numbered through the first group and on through the second, if there is one.
 * The struct is freed some time after all members have destroyed it, unless something still needs
 * it: a hold, a link between jobs, or a collective that not all have entered. */
struct communicator {
    const struct world *world;
    uint64_t context;
    enum comm_role role;
    const char *name; /* the latest that a member gave it or its window; interned; or NULL */
    const struct process *maker; /* the first member of the oldest job to announce it */
    const struct site *made_at;
    int size;                   /* of both groups together */
    int first_size;             /* less than `size` for an intercommunicator */
    int *processes;             /* by member */
    struct mailbox **mailboxes; /* by member; made when first used */
    struct collectives *collectives;
    struct window *window;  /* if it is a window's own */
    GPtrArray *linked_jobs; /* NULL unless it keeps several jobs connected */
    bool freed;
    int announced; /* members that have made it */
    int departed;  /* members that will never name it again */
    int64_t holds; /* of its operations, and of observers */
};

/* The member that `member` means by `rank` in a message or as a root, or -1 if out of range. */
int communicator_peer(const struct communicator *communicator, int member, int rank);

/* The rank of a member within its own group. */
static inline int communicator_rank(const struct communicator *communicator, int member)
{
    return member < communicator->first_size ? member : member - communicator->first_size;
}

enum operation_kind {
    OPERATION_SEND,
    OPERATION_RECEIVE, /* probes too: see `mode` */
    OPERATION_COLLECTIVE,
    OPERATION_FINALIZE,
    OPERATION_OTHER,
    OPERATION_LOCAL, /* see ENTRY_LOCAL; it is done, and `buffered`, from its start */
};

struct operation_class {
    enum operation_kind kind;

    /* For a deadlock report: appends the ids (int) of the processes that it still waits for.
     * Returns true if any one of them would do. */
    bool (*awaited)(const struct world *world, const struct operation *operation, GArray *ids);

    /* Optional: frees `detail`. */
    void (*destroy)(struct world *world, struct operation *operation);

    /* Optional: the thread begins to wait for it, or to test it. */
    void (*waited)(struct world *world, struct operation *operation, const struct thread *thread);
};

struct operation_link {
    VIEWED struct operation *prev, *next;
};

struct operation {
    const struct operation_class *class;
    VIEWED struct thread *thread;
    uint64_t serial;     /* its position among all operations of the run */
    uint32_t count;      /* as in struct choice */
    uint32_t slot;       /* 0 once it is finished */
    struct ordinal name; /* from operation_announce on */
    const struct site *site;
    site_id site_id;
    call_id call;
    vtime started_at, done_at;
    bool done, abandoned;
    bool blocking; /* started by a blocking call */
    bool internal;
    bool only_looks;    /* see polling.h */
    bool races_threads; /* it is only a turn among the threads of its process */
    bool wanted;        /* its waiter will return it */
    bool cancel_seen;   /* the program called MPI_Cancel on it */
    int holds;
    const struct claim *out_of_turn; /* its claim, if a chooser put that behind one yet to come */
    VIEWED struct thread *waiter;
    struct completion result;

    VIEWED struct communicator *communicator;
    int member; /* the caller, in the communicator */

    /* Messages. For a send, `result` has the size, signature and data until it is matched. */
    int peer; /* a rank, or MPI_ANY_SOURCE */
    int tag;
    int mode; /* enum send_mode or enum receive_mode */
    int64_t bytes;
    bool poll, buffered, matched, withheld;
    bool is_early;   /* a ready send that has been reported */
    int pinned;      /* the source that a chooser gave a receive, or MPI_ANY_SOURCE */
    bool held;       /* a chooser may set it in `started`, and later call message_release */
    vtime delay;     /* a chooser may add to it in `started` */
    vtime arrival;   /* VTIME_NEVER while it is held or carried */
    int64_t backlog; /* what it adds to its sender's */
    uint64_t tick;   /* of a receive's start, as in struct moment; 0 if that is not followed */
    VIEWED struct operation *receiver; /* matched, while the arrival is not known */
    struct mailbox *mailbox;
    struct queue *queues[2];
    struct operation_link links[3];
    struct timer timer;

    void *detail; /* the class's own */
    void *notes[OBSERVER_LIMIT];
    VIEWED struct operation *prev, *next;
};

/* The location of a call on the communicator, or on its window or file. That may be NULL. */
struct location location_on(struct location location, const struct communicator *communicator);

struct location operation_location(const struct operation *operation);

/* A matched probe takes the message, but the send goes on until MPI_Mrecv begins (3.8.2). */
static inline bool matching_awaits_mrecv(const struct world *world, const struct operation *send,
                                         const struct operation *receive)
{
    return receive->mode == RECEIVE_MATCHED_PROBE && send->mode != SEND_BUFFERED &&
           !send->internal && !world->setup.settings.former.probe_completes_send;
}

struct collective_view {
    uint64_t serial; /* of the collective, among those of the run; the same for all its members */
    enum collective_pattern pattern;
    int root; /* a member, or ROOT_UNKNOWN */
    int size, first_size;
    int member;
    int64_t bytes; /* that this member sends to or gets from one peer, at most */
    enum need need;
    const struct table_row *sources; /* for NEED_LISTED; a peer may repeat, or be the member */
    int source_count;
    bool may_synchronise; /* an MPI may make it wait for all, though `need` does not */
    bool synchronises;    /* this run does; CHOICE_SYNC decides that after observer->started */
};

/* For an OPERATION_COLLECTIVE, from observer->started to observer->retired. */
struct collective_view collective_view(const struct operation *operation);

static inline struct seat collective_seat(const struct collective_view *view)
{
    return (struct seat){view->member, view->root, view->size, view->first_size};
}

/* Embed one, zeroed, in the state that it guards. It must outlive its claims. */
struct resource {
    uint64_t serial; /* from 1 among the resources of the run, once it has been claimed */
    int granted;     /* claims so far */
    GQueue waiting;  /* in order of turn */
    GQueue holders;
};

enum claim_state { CLAIM_MADE, CLAIM_HELD, CLAIM_IN_VAIN, CLAIM_RELEASED };

/* Zero it and fill in the first six fields. It stays in place until it is released. */
struct claim {
    VIEWED struct operation
        *operation;   /* announced, and not complete before the grant; one claim each */
    bool shared;      /* its order among other shared claims makes no difference... */
    int family;       /* ...of the same family */
    bool brief;       /* the grant releases it, so `granted` may free it */
    uint64_t purpose; /* optional: equal for claims that attempt the same thing */
    void (*granted)(struct world *world, struct claim *claim); /* at world->now */

    VIEWED struct resource *resource;
    VIEWED struct thread *thread;
    int turn; /* how many claims are granted before it */
    enum claim_state state;
    GList link;
    struct timer timer;
    void *notes[OBSERVER_LIMIT];
};

#endif
