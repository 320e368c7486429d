/* event_log.h: the order of what happened in one run, without its times and data.
 * Events are in the order of their commit, which extends happens-before: a thread's events are in
 * program order, a match follows the starts of both its sides, and an operation is finished after
 * whatever it needed. A run may have millions of each part, so they are kept small. */
#ifndef MPISIM_EVENT_LOG_H
#define MPISIM_EVENT_LOG_H

#include "core/world/interface/chooser.h"

/* Parts of an event log refer to each other by index. */
enum { LOG_NONE = -1 };

struct log_thread {
    int process, job, rank, index;
    int latest_wait;
    bool is_followed; /* its edges to the other threads of its process are known */
};

struct log_operation {
    const struct site *site;
    uint64_t context; /* of its communicator, or 0 */
    int member;       /* the caller, in that communicator */
    int thread;
    uint32_t count;  /* its name, as in struct choice */
    int finished_in; /* the wait that returned it, or LOG_NONE */
    uint8_t kind;    /* enum operation_kind */
    bool blocking : 1, poll : 1, buffered : 1, cancelled : 1;
    bool is_buffered_access : 1; /* a write that MPI_Win_complete need not see arrive */

    /* Messages. */
    uint8_t mode;    /* enum send_mode or enum receive_mode */
    int rank;        /* the caller, in its own group */
    int peer_member; /* or LOG_NONE for MPI_ANY_SOURCE */
    int tag;
    int partner; /* the receive that took a send; the send that a receive or probe found */

    int share; /* of a collective; otherwise LOG_NONE */

    /* Of a lock or start that may return before its target is ready, and of the accesses of its
     * epoch: that lock or start. Otherwise LOG_NONE. */
    int opener;
    int exposure; /* of an access after MPI_Win_start: its target's post. Otherwise LOG_NONE. */
};

/* One member's part in a collective. */
struct log_share {
    int collective;
    enum need need;
    int first_source, source_count; /* NEED_LISTED: members, in event_log->numbers */
};

struct log_collective {
    int root; /* a member, or ROOT_UNKNOWN */
    int size, first_size;
    int first_member; /* event_log->numbers has each member's operation, or LOG_NONE, from here */
};

/* A wait or test. A blocking call is an operation and a wait for it, with the same site. */
struct log_wait {
    int thread;
    uint32_t count;
    const struct site *site;
    enum wait_mode mode;
    bool poll;                        /* a test, or the wait of a probe that may find nothing */
    int first_operand, operand_count; /* operations, in event_log->numbers */
};

struct log_choice {
    enum choice_kind kind;
    int thread;
    uint32_t count, part;
    struct ordinal name;
    const struct site *site;
    int operation, wait; /* whichever it is about; the other is LOG_NONE */
    int next_operation;  /* the first to start after it */
    int answer, by_default;
};

struct log_claim {
    int operation;
    uint64_t resource;
    bool shared, brief;
    int family;
    uint64_t purpose;
    bool in_vain; /* it could have changed the resource, but did not */
};

/* The order of claims stands for the signals of locks and data, so those are left out. */
struct log_edge {
    int operation, signal;
};

enum log_event_type {
    EVENT_START,   /* the subject is an operation */
    EVENT_MATCH,   /* a receive or probe, whose partner is now known */
    EVENT_CANCEL,  /* an operation, which the thread asks to cancel */
    EVENT_ENABLE,  /* an OPERATION_OTHER, which this thread's latest call has completed */
    EVENT_RAISE,   /* a signal, by its serial */
    EVENT_FOLLOW,  /* a signal of another thread of its process */
    EVENT_DEPEND,  /* an edge */
    EVENT_FINISH,  /* an operation */
    EVENT_BLOCK,   /* a wait */
    EVENT_RESUME,  /* a wait */
    EVENT_CHOICE,  /* a choice */
    EVENT_GRANT,   /* a claim */
    EVENT_RELEASE, /* a claim that is not brief */
};

struct log_event {
    enum log_event_type type : 8;
    int thread : 24;
    int subject;
};

/* Open for reading. It outlives the world that it observed. */
struct event_log {
    struct observer observer; /* add it to the setup of one run */
    GArray *threads, *operations, *shares, *collectives, *waits, *choices, *claims, *events;
    GArray *edges;
    GArray *numbers;  /* of int */
    bool has_choices; /* other than of buffering and synchronising; known even if truncated */
    GArray *untried;  /* struct location: races of threads whose other outcomes will not be tried */
    bool has_unseen_races; /* or may have: threads have run code that is not watched */
    bool has_tasks;        /* for which CHOICE_TASK was made */
    bool lacks_turns;      /* likewise for CHOICE_FURTHER */
    bool truncated;        /* the limit was reached, and later events are missing */

    struct state_log *state_log; /* NULL, or set before the run and freed with the log */

    size_t event_limit;
    GArray *first_threads, *collective_of_serial; /* indices from 1, by process and by serial */
    GHashTable *indices;                          /* the same for further threads */
    GHashTable *openers;                          /* the same, by origin, window and target */
    const struct window_step *step;               /* of the entry that is being committed */
    uint32_t author;                              /* its thread */
};

/* It stops after `event_limit` events, unless there has been a choice by then. */
struct event_log *log_new(size_t event_limit);
void log_free(struct event_log *event_log);

/* Equal for records with the same events in the same order. */
uint64_t log_digest(const struct event_log *event_log);

/* While the run lasts: the numbers of a thread, and of an operation that has started. */
int log_thread_index(struct event_log *event_log, const struct thread *thread);
int log_operation_index(const struct event_log *event_log, const struct operation *operation);

/* LOG_AT(event_log, operation, 3) points at the fourth struct log_operation. */
#define LOG_AT(event_log, part, index)                                                             \
    (&g_array_index((event_log)->part##s, struct log_##part, (index)))

static inline int log_number(const struct event_log *event_log, int index)
{
    return g_array_index(event_log->numbers, int, index);
}

#endif
