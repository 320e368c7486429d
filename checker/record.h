/* record.h: everything that happened in one run, kept for timelines and for the explorer.
 * Events are in the order of their commit, which extends happens-before: a thread's events are in
 * program order, a match follows the starts of both its sides, and an operation is finished after
 * whatever it needed. Their times need not rise from one thread to the next. */
#ifndef MPISIM_RECORD_H
#define MPISIM_RECORD_H

#include "core/world/collective.h"

/* Parts of a record refer to each other by index. */
enum { RECORD_NONE = -1 };
enum { RECORD_OPTION_LIMIT = 16 }; /* of one choice's options, so many are kept */

struct record_thread {
    int process, job, rank, index;
    int latest_wait;
};

struct record_operation {
    enum operation_kind kind;
    int thread;
    uint32_t count; /* its name, as in struct choice */
    const struct site *site;
    vtime started_at;
    vtime done_at;     /* when its result was there; VTIME_NEVER if it was not finished */
    vtime finished_at; /* when the program learnt that; VTIME_NEVER if it did not */
    bool blocking, internal, poll;
    bool buffered, cancelled, abandoned;
    int finished_in; /* the wait that returned it, or RECORD_NONE */

    uint64_t context; /* of its communicator, or 0 */
    int member, rank; /* the caller, in that communicator and in its own group */
    int64_t bytes;    /* that it sends, or has room for */

    /* Messages. */
    int mode;         /* enum send_mode or enum receive_mode */
    int peer_member;  /* or RECORD_NONE for MPI_ANY_SOURCE */
    int peer_process; /* the same */
    int tag;
    int partner;   /* the receive that took a send; the send that a receive or probe found */
    vtime arrival; /* of a send that has a partner */

    /* Collectives. */
    int collective;
    enum need need;
    int first_source, source_count; /* NEED_LISTED: members, in record->numbers */
};

struct record_collective {
    enum collective_pattern pattern;
    int root; /* a member, or ROOT_UNKNOWN */
    int size, first_size;
    int first_member; /* record->numbers has each member's operation, or RECORD_NONE, from here */
};

/* A wait or test. A blocking call is an operation and a wait for it, with the same site. */
struct record_wait {
    int thread;
    uint32_t count;
    const struct site *site;
    enum wait_mode mode;
    bool poll;                        /* a test, or the wait of a probe that may find nothing */
    vtime since, until;               /* `until` is VTIME_NEVER if it never returned */
    int first_operand, operand_count; /* operations, in record->numbers */
};

struct record_choice {
    enum choice_kind kind;
    int thread;
    uint32_t count, part;
    struct ordinal name;
    const struct site *site;
    int operation, wait;            /* whichever it is about; the other is RECORD_NONE */
    int next_operation;             /* the first to start after it */
    int first_option, option_count; /* the answers that were possible then, in record->numbers */
    int answer, by_default;
};

struct record_claim {
    int operation;
    uint64_t resource;
    bool shared, brief;
    int family;
    uint64_t purpose;
    bool in_vain; /* it could have changed the resource, but did not */
};

enum record_event_type {
    EVENT_START,   /* the subject is an operation */
    EVENT_MATCH,   /* a receive or probe, whose partner is now known */
    EVENT_CANCEL,  /* an operation, which the thread asks to cancel */
    EVENT_ENABLE,  /* an OPERATION_OTHER, which this thread's latest call has completed */
    EVENT_FINISH,  /* an operation */
    EVENT_BLOCK,   /* a wait */
    EVENT_RESUME,  /* a wait */
    EVENT_CHOICE,  /* a choice */
    EVENT_GRANT,   /* a claim */
    EVENT_RELEASE, /* a claim that is not brief */
    EVENT_EXIT,    /* nothing: the thread's process has ended */
};

struct record_event {
    enum record_event_type type;
    int thread;
    int subject;
    vtime time;
};

/* Open for reading. It outlives the world that it observed. */
struct record {
    struct observer observer; /* add it to the setup of one run */
    GArray *threads, *operations, *collectives, *waits, *choices, *claims, *events;
    GArray *numbers; /* of int */
    bool truncated;  /* the limit was reached, and later events are missing */

    size_t event_limit;
    GArray *first_threads, *collective_of_serial; /* indices from 1, by process and by serial */
    GHashTable *indices;                          /* the same for further threads */
};

/* Keeps the first `event_limit` events, or all of them if that is 0. */
struct record *record_new(size_t event_limit);
void record_free(struct record *record);

/* RECORD_AT(record, operation, 3) points at the fourth struct record_operation. */
#define RECORD_AT(record, part, index)                                                             \
    (&g_array_index((record)->part##s, struct record_##part, (index)))

static inline int record_number(const struct record *record, int index)
{
    return g_array_index(record->numbers, int, index);
}

#endif
