/* plan.h: the decisions that a run of the explorer has to repeat, and the one that it changes. */
#ifndef MPISIM_PLAN_H
#define MPISIM_PLAN_H

#include "checker/alternatives/alternatives.h"

/* The answer to one choice. */
struct planned_answer {
    struct thread_position moment;
    enum choice_kind kind;
    uint32_t part;
    int value;
    const struct site *site;
    bool given; /* in the run that follows the plan */
};

struct plan {
    GArray *points; /* struct point: only the moment, the role and orders_tried mean anything */
    GArray *orders; /* sorted */
};

/* The plan of the first run, which has no points. */
void plan_init(struct plan *plan);
void plan_clear(struct plan *plan);

/* Fills an empty plan. False if the alternative is impossible after all, or another run's. */
bool plan_alternative(struct plan *plan, struct history *history,
                      const struct alternative *alternative);

struct planned_answer *plan_find(const struct plan *plan, const struct choice *choice);

/* Puts the plan's points first in the history of the run that followed it, with their roles.
 * False if one of them is missing. */
bool plan_arrange(const struct plan *plan, struct history *history);

#endif
