/* shaker.h: the chooser that orders a whole run by a clock of its own.
 * It puts every choice off until nothing else moves, so computing and sleeping take no time on that
 * clock, and only the delays that it deals out do. A seed settles what is slow: everything a
 * little, a few things very much, or whole classes by priorities that change now and then. */
#ifndef MPISIM_SHAKER_H
#define MPISIM_SHAKER_H

#include "checker/schedule/schedule.h"

struct shaker;

/* `operations` are those of the default run. Choices that `kept` names are left alone; it may be
 * NULL. */
struct shaker *shaker_new(uint64_t seed, uint64_t operations, const GArray *kept);
void shaker_free(struct shaker *shaker);

/* Add both to one run. */
struct chooser *shaker_chooser(struct shaker *shaker);
struct observer *shaker_observer(struct shaker *shaker);

#endif
