/* naming.h: gives the operations and waits of a thread the names by which schedules know them. */
#ifndef MPISIM_NAMING_H
#define MPISIM_NAMING_H

#include "core/world/engine/operation.h"

/* What is counted apart within one call: each kind of operation, its waits, and those with locals.
 */
enum { NAMING_THE_CALL = -1, NAMING_WITH_LOCALS = -2 };

static inline int naming_of_wait(const struct wait *wait)
{
    return wait->has_locals ? NAMING_WITH_LOCALS : NAMING_THE_CALL;
}

/* The next name for an operation of kind `what`, or for a wait. A poll keeps its `nth`, and
 * counts its attempts, until naming_succeed. */
struct ordinal naming_next(struct thread *thread, const struct site *site, int what, bool poll);

void naming_succeed(struct thread *thread, const struct site *site, int what);

/* Counts attempts of a poll that the world will not see. */
void naming_skip(struct thread *thread, const struct site *site, int what, uint32_t attempts);

#endif
