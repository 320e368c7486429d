/* state_log.h: the part of an event log that tells equal states from different ones: the hashes
 * that the ranks gave of themselves, and of the data that they sent. It also splits the atomic
 * calls on one target by the bytes that they use, since only those on the same bytes compete. */
#ifndef MPISIM_STATE_LOG_H
#define MPISIM_STATE_LOG_H

#include "core/world/interface/observer.h"

/* A thread at the start of a call that may wait. */
struct log_state {
    int thread;
    uint32_t count;        /* of its operations and waits so far */
    uint64_t hash;         /* without the memory of its windows; 0 if it is not known */
    uint32_t deeds;        /* how often it has done more than look or poll */
    uint32_t polls;        /* and waits for any or some */
    bool has_lasting_call; /* since its state before */
};

/* More about an operation. */
struct log_detail {
    uint64_t content; /* of a send, or a part in a collective; 0 if it is not known */
    int state;        /* its thread's latest, or LOG_NONE */
    int cell;         /* of an atomic call that is split off, or LOG_NONE */
    int meetings;     /* how many came before it */
};

/* All processes are in one blocking collective that waits for all, and nothing else is pending. */
struct log_meeting {
    int operation;    /* of the last to come */
    uint64_t windows; /* a hash of their memory, or 0 */
};

struct state_log {
    GArray *states, *details, *meetings; /* for LOG_AT */
    bool has_windows, has_cancels, has_ready_sends;
    bool has_more_state; /* a director, files, threads or other jobs, which no hash covers */
    bool is_too_costly;  /* a rank has stopped hashing */
    bool splits, must_not_split; /* the second, if this run shows that the first loses something */

    GArray *threads, *cells;
    GHashTable *targets, *latest_atomics;
    uint64_t content; /* of the entry that is being committed */
    const struct window_step *atomic;
    uint64_t collective;
    int members;
    bool has_plain_access, has_atomic_access; /* since the last meeting */
};

struct event_log;

struct state_log *state_log_new(bool splits);
void state_log_free(struct state_log *state_log);

/* For the event log to call, with its numbers of threads and operations. */
void state_log_commit(struct event_log *event_log, int thread, const struct thread *real,
                      const struct entry *entry);
void state_log_start(struct event_log *event_log, int thread, const struct operation *operation);
void state_log_complete(struct state_log *state_log, int thread, const struct operation *operation);
void state_log_block(struct state_log *state_log, int thread, const struct wait *wait);
void state_log_grant(struct state_log *state_log, int operation);

/* The number of the resource that the operation's claim competes for. */
uint64_t state_log_resource(const struct state_log *state_log, int operation,
                            const struct claim *claim);

/* How many claims have been granted on the operation's cell; LOG_NONE if it has none. */
int state_log_grants(const struct state_log *state_log, int operation);

/* NULL if there is none. */
const struct log_state *state_log_latest(const struct state_log *state_log, int thread);

/* Whether the thread has only looked, and polled, between the two. Either may be NULL. */
static inline bool states_only_look(const struct log_state *before, const struct log_state *after)
{
    return before && after && before != after && before->deeds == after->deeds;
}

#endif
