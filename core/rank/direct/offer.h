/* offer.h: a process's latest send, shown in its lane to the destination. */
#ifndef MPISIM_OFFER_H
#define MPISIM_OFFER_H

#include "core/wire/channel.h"

/* The send has been logged, and still holds its payload's position. */
void offer_make(const struct entry *send);

/* Whether the receive's source shows its message number `sequence`, and that fits the receive.
 * If so, `message` is what the simulator will answer. */
bool offer_take(const struct entry *receive, uint32_t sequence, struct completion *message);

/* Whether the process made its latest offer on the caller's processor. */
bool offer_is_from_here(int process);

#endif
