/* cancellations.h: the latest sends and receives that were cancelled, to explain why another finds
 * no partner. Each is kept with the process that was to receive. */
#ifndef MPISIM_CANCELLATIONS_H
#define MPISIM_CANCELLATIONS_H

#include "core/common/envelope.h"
#include "core/world/engine/operation.h"

struct cancellation {
    const struct process *process;
    const struct site *started_at, *cancelled_at;
    uint64_t context;
    enum operation_kind kind;
    struct source_tag envelope;
};

void cancellations_add(const struct world *world, const struct operation *operation,
                       const struct site *cancelled_at);

/* The latest that would have matched the operation, or NULL. */
const struct cancellation *cancellations_find(const struct world *world,
                                              const struct operation *operation);

#endif
