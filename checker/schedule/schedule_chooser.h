/* schedule_chooser.h: the chooser that gives a schedule's answers, and notes what became of each.
 */
#ifndef MPISIM_SCHEDULE_CHOOSER_H
#define MPISIM_SCHEDULE_CHOOSER_H

#include "checker/schedule/schedule.h"

enum fate {
    FATE_UNASKED,    /* the run never came to its choice */
    FATE_DEFAULT,    /* the run would have done the same without it */
    FATE_OVERRULING, /* it made a difference */
    FATE_UNMET,      /* the run was stuck, waiting for it to become possible */
};

struct followed {
    enum fate fate;
    const struct site *site; /* of its choice, unless that was not asked */
};

/* Add its chooser to the setup of one run. */
struct schedule_chooser {
    struct chooser chooser;
    const GArray *answers;
    struct followed *followed; /* for each answer */
    GArray *sorted;
    struct followed *latest;
    bool skips_polls; /* set it to leave long series of refusals to the rank */
};

/* The answers must outlive the chooser. */
void schedule_chooser_init(struct schedule_chooser *schedule_chooser, const GArray *answers);
void schedule_chooser_clear(struct schedule_chooser *schedule_chooser);

/* After the run: the index of the answer at which it left the schedule, or -1. */
int schedule_chooser_lost_at(const struct schedule_chooser *schedule_chooser);

#endif
