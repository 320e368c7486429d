/* predictions.h: the other answers that the choices of the default run could have had.
 * They are the root's alternatives in the words of a schedule, so any run can try many of them,
 * and the answers of any run show which ones it has tried. */
#ifndef MPISIM_PREDICTIONS_H
#define MPISIM_PREDICTIONS_H

#include "checker/alternatives/alternatives.h"
#include "checker/explore/sampling/survey.h"
#include "checker/schedule/schedule.h"

struct prediction {
    int choice;       /* in `choices` */
    int value;        /* for a turn, any that is earlier than the default's */
    uint32_t attempt; /* of a poll */
    int operation;    /* of the log: the one that comes early; or LOG_NONE, if something is late */
};

/* All tries of one poll are one choice. */
struct predicted_choice {
    struct answer answer; /* the default's, at its last try */
    int operation;        /* of the log: the receive, claim or cancelled request; or LOG_NONE */
    int result;           /* likewise: the send that it took, or the request that it returned */
    bool is_poll;
    guint first, end; /* its predictions, in order of value */
};

struct predictions {
    GArray *choices, *all;
    GArray *keys; /* for finding a choice */
};

void predictions_init(struct predictions *predictions, const struct event_log *event_log,
                      const GArray *alternatives, const struct survey *survey);
void predictions_clear(struct predictions *predictions);

static inline const struct prediction *prediction_at(const struct predictions *predictions,
                                                     guint index)
{
    return &g_array_index(predictions->all, struct prediction, index);
}

static inline const struct predicted_choice *
prediction_choice(const struct predictions *predictions, guint index)
{
    return &g_array_index(predictions->choices, struct predicted_choice,
                          prediction_at(predictions, index)->choice);
}

/* The answer that tries it. */
struct answer prediction_answer(const struct predictions *predictions, guint index);

/* The choice that has the answer's name and site, or NULL. */
const struct predicted_choice *predictions_find_choice(const struct predictions *predictions,
                                                       const struct answer *answer);

/* The index of the prediction that an answer of some run has tried, or -1. */
int predictions_find(const struct predictions *predictions, const struct answer *answer);

#endif
