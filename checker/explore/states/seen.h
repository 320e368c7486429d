/* seen.h: the states that the runs of a tree have been in. A run that reaches one of them again
 * loses its alternatives from there on, since the first run to reach it has the same ones. */
#ifndef MPISIM_SEEN_H
#define MPISIM_SEEN_H

#include "checker/alternatives/alternatives.h"

struct seen;

struct seen *seen_new(void);
void seen_free(struct seen *seen);

/* A run that has finished, and has a state log. */
struct merged_run {
    uint64_t identity; /* the same whenever that run is made */
    uint64_t variant;  /* states of different variants are different */
    uint64_t output;   /* a digest that must be equal too, or 0 */
    bool is_careful;   /* as in cuts_new */
    struct history *history;
    GArray *alternatives;
};

/* Removes the alternatives that an earlier run stands for. A repeated run loses the same ones. */
void seen_merge(struct seen *seen, const struct merged_run *run);

/* Counts a run that cannot be merged. */
void seen_pass(struct seen *seen);

/* It gives up if no state has come back in its first runs. Only then can processes share the work,
 * since until then each run depends on all those before it. */
bool seen_has_given_up(const struct seen *seen);

/* Whether a state has come back within so many runs, and whether that has saved any. */
bool seen_repeats_within(const struct seen *seen, uint64_t runs);
bool seen_has_merged(const struct seen *seen);

/* Whether that run has been made, and has lost alternatives or had none. */
bool seen_is_merged(const struct seen *seen, uint64_t identity);

/* How many different outputs there have been. */
guint seen_outputs(const struct seen *seen);

#endif
