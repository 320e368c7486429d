/* replay.h: the unbuffered replay: the run, done again along the edges of order.h with no send
 * buffered and every collective synchronising, as far as that goes.
 * Each thread has a queue of the steps that the real one has made and its replay has not. The head
 * of a queue is always a wait for something that is incomplete. */
#ifndef MPISIM_REPLAY_H
#define MPISIM_REPLAY_H

#include "core/common/envelope.h"
#include "core/world/interface/observer.h"

/* A start, or a wait for one operation. */
struct replay_step {
    struct replay_step *next;
    struct replay_operation *operation;
    bool awaits;
    bool poll, repeated; /* a test or probe, and whether one had just failed */
    const struct site *site;
    uint32_t count;    /* as in struct choice */
    GPtrArray *rivals; /* operations that the wait could have returned in its place, or NULL */
};

/* It is complete once it is posted, is not open, and misses nothing. The raising of a signal is an
 * OPERATION_OTHER too, and depends on the one before it. */
struct replay_operation {
    struct replay_thread *thread;
    const struct site *site;
    struct ordinal name;
    uint32_t count;
    enum operation_kind kind;
    int holds;
    int missing; /* its causes that are incomplete, and 1 while the run may still add to them */
    bool posted, complete;
    bool open;     /* it has yet to be matched, or its collective to be entered by all */
    bool optional; /* the run completed it without the others, as an MPI need not */
    bool soft;     /* a cancel may complete it at any time */
    bool reads;    /* its causes are writes that it may have seen */
    const struct candidate *denied_in; /* the latest whose schedule has it wait */
    struct replay_step start, await;
    struct replay_thread *waiter;
    const struct communicator
        *communicator;  /* held, since the replay lags behind the run; or NULL */
    GPtrArray *causes;  /* signals, which it holds */
    GSList *dependents; /* held */
    GList link;         /* among the wildcards, or the holders of its lock */

    union {
        struct { /* a send or receive */
            struct source_tag envelope;
            int64_t bytes;
            int peer_process; /* or -1 for a wildcard */
            bool probe;
            struct replay_mailbox *mailbox;
            struct replay_operation *partner; /* in the run, if known, while both are open */
            struct replay_operation *blocker; /* an older receive that must be matched first */
            /* The receives that wait for it to be matched or sent. */
            struct replay_operation *delayed, *delayed_too;
        };
        struct { /* a member of a collective */
            struct replay_collective *collective;
            int member;
            enum need need;
            GArray *sources;
        };
        struct {                               /* any other */
            uint64_t signal;                   /* that it raises, or 0 */
            uint64_t lock;                     /* the resource that it locks, or 0 */
            bool shared;                       /* as that lock is */
            struct replay_operation *releases; /* a lock, which it holds */
        };
    };

    struct replay_operation *prev, *next; /* in its mailbox; `next` is also the list of spares */
    struct replay_operation *made_before; /* all operations form a list, which frees them */
};

struct replay_collective {
    uint64_t serial;
    const struct communicator *communicator;
    int root;
    int entered; /* in the run */
    int posted;  /* in the replay */
    int first_missing;
    struct replay_operation *members[];
};

struct replay_thread {
    const struct thread *real;
    int index; /* in replay->threads */
    struct replay_step *head, *tail;
    size_t backlog;
    bool polling;                  /* the last thing that it did was to poll in vain */
    struct replay_thread *sibling; /* the next thread of its process */
    GList ready;
};

struct replay {
    GPtrArray *threads;       /* in order of appearance */
    GPtrArray *first_threads; /* by process */
    GHashTable *mailboxes;    /* by the real one */
    GHashTable *collectives;  /* by serial, until all members are posted */
    GHashTable *signals;      /* by serial: its latest raising, while that is incomplete */
    GHashTable *holders;      /* by resource: a GQueue of the locks that are held */
    GQueue ready;             /* threads that can go on */
    GPtrArray *unblocked;     /* operations, held, of which a cause has just become complete */
    GQueue wildcards;         /* posted, open receives from any source */
    size_t backlog;           /* of all threads together */
    size_t operation_count, next_searched;
    int64_t scans_left; /* older receives that may still be looked at for a first claim */
    bool inexact;       /* it may have done what no MPI would */
    bool unlinked;      /* ranks may have told each other things that it cannot see */
    struct replay_operation *last_made, *spares;
};

void replay_init(struct replay *replay);
void replay_clear(struct replay *replay);

struct replay_thread *replay_thread_of(struct replay *replay, const struct thread *thread);

/* The first thread of a process, or NULL if it has done nothing yet. */
static inline struct replay_thread *replay_first_thread(const struct replay *replay, int process)
{
    return (guint)process < replay->first_threads->len ? replay->first_threads->pdata[process]
                                                       : NULL;
}

/* The copy of an operation that has started. The caller holds it, and drops it later. `lock` is
 * its claim, if it takes a lock. An OPERATION_OTHER is incomplete until replay_settle. */
struct replay_operation *replay_start(struct replay *replay, const struct operation *real,
                                      const struct claim *lock);
void replay_drop(struct replay *replay, struct replay_operation *operation);

/* Queues `operation->await`, which the caller has filled in. */
void replay_await(struct replay *replay, struct replay_thread *thread,
                  struct replay_operation *operation);

/* Queues the raising of a signal, or the release of a lock, of which it takes the caller's hold. */
void replay_raise(struct replay *replay, const struct thread *thread, uint64_t signal);
void replay_unlock(struct replay *replay, const struct thread *thread,
                   struct replay_operation *lock);

/* Queues a wait, at the thread's latest call, for a signal that it may have seen. */
void replay_see(struct replay *replay, const struct thread *thread,
                struct replay_operation *signal);

/* The latest raising of the signal, or NULL if the replay is past all of them. */
struct replay_operation *replay_signal(const struct replay *replay, uint64_t signal);
void replay_depend(struct replay_operation *operation, struct replay_operation *signal);

/* Takes 1 from what the operation misses. */
void replay_settle(struct replay *replay, struct replay_operation *operation);

/* Completes the operation, whatever it waits for. */
void replay_complete(struct replay *replay, struct replay_operation *operation);

/* Makes all the steps that have become possible. */
void replay_advance(struct replay *replay);

/* The first member from `first` up to `end` that has not been posted, or -1. */
int replay_first_missing(struct replay_collective *collective, int first, int end);

/* A signal behind one of the operation's causes that its thread has yet to raise, or NULL. */
struct replay_operation *replay_unraised(struct replay_operation *cause);

static inline bool replay_is_message(const struct replay_operation *operation)
{
    return operation->kind == OPERATION_SEND || operation->kind == OPERATION_RECEIVE;
}

#endif
