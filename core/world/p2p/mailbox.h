/* mailbox.h: the unmatched messages and receives of one member of one communicator.
 * It answers MPI's two ordering questions (3.5) in constant time: which is the oldest message
 * from a source that fits a receive, and which is the oldest receive that fits a message.
 * Each pattern of source and tag has a queue; wildcard patterns are indexed from first use. */
#ifndef MPISIM_MAILBOX_H
#define MPISIM_MAILBOX_H

#include "core/common/envelope.h"
#include "core/world/engine/operation.h"

struct mailbox *mailbox_new(void);
void mailbox_free(struct mailbox *mailbox);

/* These use operation->mailbox. A send's source is result.source. */
void mailbox_add_message(struct operation *send);
void mailbox_remove_message(struct operation *send);
void mailbox_add_receive(struct operation *receive);

/* Returns the next receive of the same pattern, if that has now become the oldest. */
struct operation *mailbox_remove_receive(struct operation *receive);

/* Call when the arrival time of a message in the mailbox has changed. */
void mailbox_update_arrival(struct operation *send);

/* The oldest message from `source` that fits the receive's tag, or NULL. */
struct operation *mailbox_oldest_message(const struct operation *receive, int source);

/* Lists the oldest receive of each pattern that fits the message, oldest first. */
int mailbox_fitting_receives(const struct operation *send,
                             struct operation *receives[ENVELOPE_PATTERNS]);

/* The oldest receive that fits a message which is not in the mailbox yet, or NULL. */
struct operation *mailbox_oldest_receive(const struct operation *send);

/* For a wildcard receive: the oldest fitting message of each source. The one at index 0 arrives
 * first; NULL follows the last. */
struct operation *mailbox_offer(const struct operation *receive, size_t index);

/* All messages, oldest first: pass NULL for the first one. */
struct operation *mailbox_next_message(const struct mailbox *mailbox, const struct operation *send);

/* Keeps a message that a matched probe has taken, and returns its ticket, which is not 0. */
uint32_t mailbox_keep_probed(struct operation *send);

/* NULL if no message has that ticket. */
struct operation *mailbox_take_probed(struct mailbox *mailbox, uint32_t ticket);

/* Receives that have to be looked at again after a match, because an older one stood before them.
 * Taking the list, in order of marking, clears the marks. */
void mailbox_mark_blocked(struct operation *receive);
void mailbox_take_blocked(struct mailbox *mailbox, GQueue *receives);

#endif
