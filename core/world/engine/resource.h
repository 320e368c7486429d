/* resource.h: something that operations contend for, in an order that the standard leaves open:
 * a window's lock, the target of atomic operations, a shared file pointer.
 * Claims are granted in order of arrival, unless a chooser gives them other turns (CHOICE_TURN).
 * That is all that schedules, directors and the explorer need to know of them. */
#ifndef MPISIM_RESOURCE_H
#define MPISIM_RESOURCE_H

#include "core/world/engine/operation.h"

/* The claim reaches the resource at `at`. */
void resource_claim(struct world *world, struct resource *resource, struct claim *claim, vtime at);

/* From `granted`: the brief claim turned out to change nothing, as when a comparison fails. It then
 * commutes with the shared claims of `family`, which only read. */
void resource_note_in_vain(struct world *world, struct claim *claim, int family);

/* `thread` lets go of a granted claim, in the entry that is being committed. */
void resource_release(struct world *world, struct claim *claim, struct thread *thread);

/* Whether only the turn that a chooser gave it, and no holder, keeps the operation waiting. */
bool resource_waits_for_turn(const struct operation *operation);
bool resource_any_waits_for_turn(const struct world *world);

/* For operation_class.awaited: appends the processes that keep the claim waiting. */
void resource_awaited(const struct claim *claim, GArray *ids);

#endif
