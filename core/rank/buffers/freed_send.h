/* freed_send.h: the buffers of sends whose requests the program has freed (3.7.3).
 * The rank notices when one is reused, and the simulator judges whether that was too early. */
#ifndef MPISIM_FREED_SEND_H
#define MPISIM_FREED_SEND_H

#include "core/rank/buffers/guard.h"
#include "core/wire/freed_send.h"

extern int freed_send_count;

/* Takes over the guard, which may be NULL, of the send in `slot`. */
void freed_send_begin(struct guard *guard, uint32_t slot, int64_t bytes);

void freed_send_tell(uint32_t ticket, enum freed_send_event event);

/* Looks for changes. Call it before each wait, in which the rank may hear of the receive. */
void freed_send_review(void);

#endif
