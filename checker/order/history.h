/* history.h: the causes of everything in an event log, and the points at which the run was decided.
 * A cause is only what every MPI must wait for: with less buffering there are more causes, and so
 * fewer behaviours. */
#ifndef MPISIM_HISTORY_H
#define MPISIM_HISTORY_H

#include "checker/order/queues.h"

enum point_kind {
    POINT_MATCH,  /* a receive or probe, with a wildcard or with a side that might be cancelled */
    POINT_CANCEL, /* an operation whose cancel won */
    POINT_WAIT,   /* a wait for any or some */
    POINT_POLLS,  /* the last of a thread's polls in a row, all in vain but perhaps this one */
    POINT_START,  /* the first choice of an MPI_Startall */
    POINT_TURN,   /* a claim */
};

enum point_role {
    ROLE_DEFAULT,   /* decided as it came: its alternatives are to be tried */
    ROLE_DEVIATION, /* one such alternative */
    ROLE_WITNESS,   /* kept as it was, because a deviation needs it */
};

/* The same in every run that has the same past. */
struct thread_position {
    int process, thread;
    uint32_t count;
};

struct point {
    enum point_kind kind;
    int subject;
    vertex decided;
    struct thread_position moment;
    enum point_role role;
    uint64_t orders_tried; /* POINT_START: by the runs that this one descends from */
    uint64_t lineage;      /* equal only in runs that decide it, and all points before it, alike */
};

struct operation_history {
    vertex started;
    vertex settled; /* matched, cancelled, granted or otherwise enabled */
    vertex cancel_called, finished;
    int point;        /* at which it was settled, or LOG_NONE */
    vertex signalled; /* the signals that it depends on are raised */
};

struct wait_history {
    vertex blocked, resumed;
    int earlier_poll; /* in the same row, or LOG_NONE */
    int point;
};

struct claim_history {
    int epoch; /* equal for claims that commute and were granted in a row; 0 if never granted */
    int epoch_before; /* that of the claim granted just before it */
    vertex after_all; /* the releases, on its resource, that came before its grant */
    vertex released;
};

struct history {
    const struct event_log *event_log;
    struct graph graph;
    struct queues queues;
    struct operation_history *operations;
    struct wait_history *waits;
    struct claim_history *claims;
    struct entered *entered; /* by collective */
    GArray *points;          /* at first in an order that extends happens-before */
    bool has_cancelled_sends;
    GArray **bounds; /* gets those that a search for alternatives meets; or NULL */
    bool opens_late; /* see history_init_late */
};

void history_init(struct history *history, const struct event_log *event_log);

/* The same with fewer causes than any run can do with: MPI_Win_lock and MPI_Win_start return at
 * once, and only the accesses of their epochs wait for the target (12.5.2, 12.5.3). */
void history_init_late(struct history *history, const struct event_log *event_log);
void history_clear(struct history *history);

static inline struct point *history_point(const struct history *history, int position)
{
    return &g_array_index(history->points, struct point, position);
}

/* Sets the `point` of operations and waits, after the points have been reordered. */
void history_index_points(struct history *history);

/* When the two could match, if nothing else took either. */
vertex history_could_match(struct history *history, int send, int receive);

/* When the operation is complete, for a wait that begins at `asked`. */
vertex history_completion(struct history *history, int operation, vertex asked);

struct thread_position history_moment(const struct history *history, int thread, uint32_t count);

static inline bool claims_commute(const struct log_claim *a, const struct log_claim *b)
{
    return a->shared && b->shared && a->family == b->family;
}

/* The operation at a position of a wait's list. */
static inline int wait_operand(const struct event_log *event_log, int wait, int position)
{
    return log_number(event_log, LOG_AT(event_log, wait, wait)->first_operand + position);
}

/* Whether a wait or poll returned anything. */
bool wait_is_fruitful(const struct event_log *event_log, int wait);

#endif
