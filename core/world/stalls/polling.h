/* polling.h: what a polling loop is, and when it is endless.
 *
 * A call is in vain if it is a test or probe that finds nothing, or if it only looks: a lock, an
 * MPI_Win_sync, or a fetch that leaves its target as it was. All else is progress. A polling loop
 * is a row of a thread's calls in vain.
 *
 * A long one is inspected: the rank marks its state, and says when it is back there (poll.h).
 * If there has been no progress meanwhile, it goes round in a circle, and its thread is parked: it
 * counts as blocked until there is progress. So an endless loop ends as a deadlock.
 *
 * Stores to a window are not seen. A thread whose loop can depend on one is therefore parked only
 * in a standstill: once each thread is blocked or in a circle, and each circle has been gone round
 * again in full. */
#ifndef MPISIM_POLLING_H
#define MPISIM_POLLING_H

#include "core/world/engine/operation.h"

/* A loop whose memory keeps changing is given up after this many polls in a still world. */
enum { POLLING_LIMIT = 50000000 };

/* The operation has started or is done, which shows from time `at` on. */
void polling_note_step(struct world *world, const struct operation *operation, vtime at);

/* The thread's wait is over, and is `fruitful` if it has a result. Charges its clock if not.
 * Returns false if the thread is parked, and gets no reply for now. */
bool polling_admit(struct world *world, struct thread *thread, bool fruitful);

/* Something is done for the thread, which ends a standstill that took it to be blocked. */
void polling_stir(struct world *world, const struct thread *thread);

/* Something has happened: the spinning threads poll again. */
void polling_wake(struct world *world);

#endif
