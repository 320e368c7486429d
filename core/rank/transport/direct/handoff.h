/* handoff.h: moves a long message from buffer to buffer, when its receiver is waiting for it on
 * the direct path. Each rank has the kernel copy one half. If either fails, as on a wild pointer,
 * the message travels through shared memory after all, and so fails in the usual way. */
#ifndef MPISIM_HANDOFF_H
#define MPISIM_HANDOFF_H

#include "core/rank/datatype/datatype.h"
#include "core/rank/transport/direct/offer.h"

/* Lets the other ranks of the run reach this one's memory. */
void handoff_setup(void);

/* For the receiver, while it watches for that message. */
void handoff_open(const struct offer_filter *wish, struct buffer buffer);

/* Returns false if the sender has agreed in the meantime; handoff_receive must then follow. */
bool handoff_close(void);

/* Returns whether the message is in the buffer. */
bool handoff_receive(int source);

/* For the sender, before it logs message number `sequence`. If the receiver is ready for it,
 * handoff_send must follow the entry. */
bool handoff_agree(const struct entry *send, uint32_t sequence, struct buffer buffer);

/* Returns whether the message is in the receiver's buffer. */
bool handoff_send(int destination);

#endif
