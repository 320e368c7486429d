/* polling.h: tests and probes that find nothing, and loops of them that never end.
 * A loop is proved endless when the process's memory is the same at two polls with nothing having
 * happened in between. Its thread then counts as blocked until something does happen. */
#ifndef MPISIM_POLLING_H
#define MPISIM_POLLING_H

#include "core/world/world.h"

/* A loop whose memory keeps changing is given up after this many polls in a still world. */
enum { POLLING_LIMIT = 50000000 };

void polling_succeed(struct world *world, struct thread *thread);

/* Charges the thread's clock for a fruitless poll. Returns false if it gets no reply for now. */
bool polling_fail(struct world *world, struct thread *thread);

/* For a chooser that refuses the thread's poll, and would refuse its next `count` tries too. The
 * rank may be left to refuse some of those by itself; thread->skipped_polls says how many. */
void polling_skip(struct thread *thread, uint32_t count);

/* Something has happened: the spinning threads poll again. */
void polling_wake(struct world *world);

#endif
