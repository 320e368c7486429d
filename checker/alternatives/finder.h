/* finder.h: the state of alternatives_find, which several files share. */
#ifndef MPISIM_FINDER_H
#define MPISIM_FINDER_H

#include "checker/alternatives/alternatives.h"
#include "checker/alternatives/bounds.h"

struct finder {
    struct history *history;
    const struct event_log *event_log;
    GArray *alternatives;
    unsigned omissions;
    int last_deviation;     /* its position, or LOG_NONE */
    struct reach deviation; /* from that point */
    struct reach thread;    /* from the steps of the thread whose points are being looked at */
    struct contest *contest;
    uint64_t possible;        /* how many alternatives could happen, whichever run they belong to */
    GHashTable *busy_rounds;  /* of each poll of that thread, since it last succeeded */
    GHashTable *spot_checked; /* sites */
};

/* Whether alternatives to the point at that position, which may be LOG_NONE, are wanted. */
bool finder_wants(const struct finder *finder, int position);

/* Whether `cause` is known to need the current thread's step `outcome`, which may be NEVER. */
bool finder_comes_after(struct finder *finder, vertex cause, vertex outcome);

/* Lists it, unless it cannot happen or belongs to another run. */
void finder_offer(struct finder *finder, struct alternative alternative);

/* For one wait or poll, and for the row of polls that ends with `last`. */
void finder_try_wait(struct finder *finder, int wait);
void finder_try_polls(struct finder *finder, int last);

/* The claims of a run, by resource and thread. NULL if there are none. */
struct contest *contest_new(struct history *history);
void contest_free(struct contest *contest);

/* Whether the point is a round of a loop that only waits, so that the run is the same without it.
 */
bool contest_is_idle(const struct contest *contest, const struct point *point);

/* For the claims of the current thread, and for the MPI_Startall at a position. */
void finder_try_claims(struct finder *finder);
void finder_try_orders(struct finder *finder, int position);

#endif
