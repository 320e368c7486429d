/* operation.h: something that a thread starts and can wait for.
 * It is started, then done (its result and time are fixed), then finished (the program has seen
 * that). It is freed once it is finished and nothing holds it. */
#ifndef MPISIM_OPERATION_H
#define MPISIM_OPERATION_H

#include "core/world/engine/world.h"

/* Makes the operation of an entry and gives it the entry's slot; NULL if that slot is not free.
 * Fill in the rest, then call operation_announce. The world waits for it if the entry says so. */
struct operation *operation_new(struct world *world, struct thread *thread,
                                const struct entry *entry, const struct operation_class *class);

/* Says who calls it, in which communicator. It holds that until it is freed. */
void operation_set_member(struct operation *operation, struct communicator *communicator,
                          int member);

/* Tells the observers that it has started. */
void operation_announce(struct world *world, struct operation *operation);

/* Fixes operation->result, which the program may see from time `at` on. */
void operation_complete(struct world *world, struct operation *operation, vtime at);

/* Keeps the operation from being freed when it is finished. */
void operation_hold(struct operation *operation);
void operation_drop(struct world *world, struct operation *operation);

/* Frees its slot and drops the program's hold. */
void operation_retire_slot(struct world *world, struct operation *operation);

struct operation *operation_in_slot(const struct process *process, uint32_t slot);

/* Frees every operation that is left. */
void operations_destroy(struct world *world);

#endif
