/* backlog.h: bounds the memory of messages that are sent long before they are received.
 * A sender that is far ahead is held back at its next pause, while virtual time goes on for the
 * others. When it is let go, the world returns to the time of that pause. Receives that name their
 * source and collectives end at the same virtual time in whatever order the ranks get there. All
 * else but a cancel happens at a timer, and every sender is let go, and slowed, before that. */
#ifndef MPISIM_BACKLOG_H
#define MPISIM_BACKLOG_H

#include "core/world/engine/world.h"

void backlog_add(struct world *world, struct operation *send);

/* It has been received, or cancelled. */
void backlog_remove(struct world *world, const struct operation *send);

/* How much longer a pause takes. That bounds the backlog of a sender that cannot be held. */
vtime backlog_delay(const struct process *process);

/* The thread is blocked in a pause. Returns true if it is held, and so needs no reply yet. */
bool backlog_holds(struct world *world, struct thread *thread);

/* Call it before the world's next timer is taken, while some are held. */
void backlog_review(struct world *world);

#endif
