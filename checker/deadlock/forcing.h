/* forcing.h: forced buffering, by which a stuck replay is made to follow the run. */
#ifndef MPISIM_FORCING_H
#define MPISIM_FORCING_H

#include "checker/deadlock/replay.h"

/* An operation that keeps the replay stuck only because it has to end as it did in the run: a
 * wildcard that another message fits, or a wait that could return something else. Or NULL. */
struct replay_operation *forcing_find_goal(struct replay *replay);

/* The next send to buffer, or collective to let a member out of, on the way to completing `goal`.
 * NULL if the run has not got far enough to tell. */
struct replay_operation *forcing_find_next(const struct replay *replay,
                                           struct replay_operation *goal);

#endif
