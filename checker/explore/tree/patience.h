/* patience.h: finds out whether a polling loop that does more than wait would ever give up.
 * A run that stopped refusing such a loop is made again with more and more refusals. If the loop
 * ends by itself, it gets that many in every run from then on. */
#ifndef MPISIM_PATIENCE_H
#define MPISIM_PATIENCE_H

#include "checker/explore/tree/walk.h"

/* Hears of a further run. False ends the trial. */
typedef bool patience_listener(void *data, const struct visit *visit);

/* For the loops of the walk's present run that have had no trial yet. True if one has given up, so
 * that the tree has to start again. */
bool patience_try(struct walk *walk, patience_listener *listener, void *data);

#endif
