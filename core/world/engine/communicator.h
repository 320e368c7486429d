/* communicator.h: who can talk to whom.
 * Ranks build communicators themselves, out of collectives, and derive the same 64-bit context
 * from the same history. Each member announces the result; the first announcement defines it. */
#ifndef MPISIM_COMMUNICATOR_H
#define MPISIM_COMMUNICATOR_H

#include "core/world/engine/world.h"

entry_handler communicator_commit, communicator_commit_release;

/* The communicator in which `process` is member `member`, or NULL if there is none such. */
struct communicator *communicator_find(struct world *world, uint64_t context, int member,
                                       const struct process *process);

static inline bool communicator_is_known_to_all(const struct communicator *communicator)
{
    return communicator->announced >= communicator->size;
}

void communicator_destroy(struct world *world, struct communicator *communicator);

#endif
