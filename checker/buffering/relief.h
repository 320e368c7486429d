/* relief.h: the ways out of a stuck shadow that are no deadlock. */
#ifndef MPISIM_RELIEF_H
#define MPISIM_RELIEF_H

#include "checker/buffering/shadow.h"

/* An operation that keeps the shadow stuck only because it has to end as it did in the run: a
 * wildcard that another message fits, or a wait that could return something else. Or NULL. */
struct mirror *relief_find_tempted(struct shadow *shadow);

/* The next send to buffer, or collective to let a member out of, on the way to completing `goal`.
 * NULL if the run has not got far enough to tell. */
struct mirror *relief_find_victim(const struct shadow *shadow, struct mirror *goal);

#endif
