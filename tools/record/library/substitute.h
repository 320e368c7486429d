/* substitute.h: other calls of the real library that do the work of a blocking or standard one.
 * Their waits yield the processor, and their sends can be synchronous. */
#ifndef MPISIM_RECORD_SUBSTITUTE_H
#define MPISIM_RECORD_SUBSTITUTE_H

#include "tools/record/library/intercept.h"

/* Changes a copy of a transfer's shape, so that invoke makes those calls. */
void substitute(struct shape *copy, bool is_unbuffered);
bool substitute_can_unbuffer(const struct shape *shape);

/* Has every rank that calls this enter a barrier on the communicator, and waits only if told. */
void substitute_barrier(word comm, bool waits);

/* Completes the barriers that were not waited for. */
void substitute_finish(void);

#endif
