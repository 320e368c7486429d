/* matching.h: pairs messages with receives and probes.
 * A receive that names its source matches as soon as both sides are committed, since time cannot
 * change its partner. A wildcard or a poll is a choice, made when a message has arrived. */
#ifndef MPISIM_MATCHING_H
#define MPISIM_MATCHING_H

#include "core/world/engine/operation.h"

/* Each holds the operation until it is matched or withdrawn. */
void matching_add_message(struct world *world, struct operation *send);
void matching_add_receive(struct world *world, struct operation *receive);

entry_handler matching_commit_mrecv;

/* Call when a message's arrival time has become known. */
void matching_notice_arrival(struct world *world, struct operation *send);

/* Takes an unmatched operation out of its mailbox. */
void matching_withdraw(struct world *world, struct operation *operation);

#endif
