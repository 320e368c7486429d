/* plan_chooser.h: the explorer's chooser. It follows a plan, and otherwise takes the defaults,
 * except that it first refuses each poll that could succeed: only the run in which a poll fails
 * shows whether the program merely asks again, and that run has the poll's success as an
 * alternative. */
#ifndef MPISIM_PLAN_CHOOSER_H
#define MPISIM_PLAN_CHOOSER_H

#include "checker/alternatives/bounds.h"
#include "checker/explore/tree/plan.h"

/* Add its chooser to the setup of one run. */
struct plan_chooser {
    struct chooser chooser;
    struct plan *plan;
    int refusals;     /* how often in a row; 0 leaves polls to virtual time */
    guint orders_due; /* that have not been given */
    guint turns_due;  /* those of them that are for claims */
    bool strayed;     /* a planned choice came up in another place */
    bool saw_poll;
    GHashTable *polls;
    struct loops *loops;         /* or NULL */
    struct event_log *event_log; /* of this run; set it after plan_chooser_init */
    GArray **bounds;             /* that this run meets */
};

void plan_chooser_init(struct plan_chooser *plan_chooser, struct plan *plan, int refusals,
                       struct loops *loops, GArray **bounds);
void plan_chooser_clear(struct plan_chooser *plan_chooser);

#endif
