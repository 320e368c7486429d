/* cuts.h: the state of the whole program at each closed cut of a run, as one number.
 * Two cuts with the same number have the same behaviours beyond them, and the same findings. */
#ifndef MPISIM_CUTS_H
#define MPISIM_CUTS_H

#include "checker/explore/states/levels.h"

struct cuts;

/* For a run that has finished, and has a state log. Cuts before position `first` are passed over.
 * Unless `is_careful`, the numbers hold only for a program with no cancel and no ready send. */
struct cuts *cuts_new(struct history *history, const GArray *alternatives, int first,
                      bool is_careful);
void cuts_free(struct cuts *cuts);

struct cut {
    int position;
    uint64_t state;
};

/* Goes on to the next, up to position `last`. False if there is none. */
bool cuts_next(struct cuts *cuts, int last, struct cut *cut);

#endif
