/* operation.h: something that a thread starts and can wait for.
 * It is started, then done (its result and time are fixed), then finished (the program has seen
 * that). It is freed once it is finished and nothing holds it. */
#ifndef MPISIM_OPERATION_H
#define MPISIM_OPERATION_H

#include "core/world/engine/world.h"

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
    struct operation *prev, *next;
};

struct operation {
    const struct operation_class *class;
    struct thread *thread;
    uint64_t serial;     /* its position among all operations of the run */
    uint32_t count;      /* as in struct choice */
    uint32_t slot;       /* 0 once it is finished */
    struct ordinal name; /* from operation_announce on */
    const struct site *site;
    site_id site_id;
    vtime started_at, done_at;
    bool done, abandoned;
    bool blocking; /* started by a blocking call */
    bool internal;
    bool only_looks;  /* see polling.h */
    bool wanted;      /* its waiter will return it */
    bool cancel_seen; /* the program called MPI_Cancel on it */
    int holds;
    const struct claim *out_of_turn; /* its claim, if a chooser put that behind one yet to come */
    struct thread *waiter;
    struct completion result;

    struct communicator *communicator;
    int member; /* the caller, in the communicator */

    /* Messages. For a send, `result` has the size, signature and data until it is matched. */
    int peer; /* a rank, or MPI_ANY_SOURCE */
    int tag;
    int mode; /* enum send_mode or enum receive_mode */
    int64_t bytes;
    bool poll, buffered, matched, withheld;
    bool is_early;   /* a ready send that has been reported */
    int pinned;      /* the source that a chooser gave a receive, or MPI_ANY_SOURCE */
    bool held;       /* an observer may set it in `started`, and later call message_release */
    vtime delay;     /* an observer may add to it in `started` */
    vtime arrival;   /* VTIME_NEVER while it is held or carried */
    int64_t backlog; /* what it adds to its sender's */
    uint64_t tick;   /* of a receive's start, as in struct moment; 0 if that is not followed */
    struct operation *receiver; /* matched, while the arrival is not known */
    struct mailbox *mailbox;
    struct queue *queues[2];
    struct operation_link links[3];
    struct timer timer;

    void *detail; /* the class's own */
    void *notes[OBSERVER_LIMIT];
    struct operation *prev, *next;
};

/* Makes the operation of an entry and gives it the entry's slot; NULL if that slot is not free.
 * Fill in the rest, then call operation_announce. The world waits for it if the entry says so. */
struct operation *operation_new(struct world *world, struct thread *thread,
                                const struct entry *entry, const struct operation_class *class);

/* Says who calls it, in which communicator. It holds that until it is freed. */
void operation_set_member(struct operation *operation, struct communicator *communicator,
                          int member);

/* Tells the observers that it has started. */
void operation_announce(struct world *world, struct operation *operation);

/* Fixes operation->result, which the program may see from time `at` on. */
void operation_complete(struct world *world, struct operation *operation, vtime at);

/* Keeps the operation from being freed when it is finished. */
void operation_hold(struct operation *operation);
void operation_drop(struct world *world, struct operation *operation);

/* Frees its slot and drops the program's hold. */
void operation_retire_slot(struct world *world, struct operation *operation);

struct operation *operation_in_slot(const struct process *process, uint32_t slot);

/* A choice about the operation, without its options and answer. */
struct choice operation_choice(const struct operation *operation, enum choice_kind kind);

struct location operation_location(const struct operation *operation);

/* Frees every operation that is left. */
void operations_destroy(struct world *world);

#endif
