/* ownership.h: what the other buffer checks ask about the memory that MPI holds. */
#ifndef MPISIM_OWNERSHIP_H
#define MPISIM_OWNERSHIP_H

#include "core/rank/buffers/guard.h"

/* Reports a buffer of the current call that clashes with a pending one. */
void ownership_check(struct buffer buffer, enum access access, const char *argument);

/* Reports a load or store of the program that does. */
void ownership_check_access(struct range range, enum access access);

/* No access from `address` up to the result can clash. */
intptr_t ownership_next_clash(intptr_t address, enum access access);

/* From now on a reuse of the guard's buffer is told to freed_send_tell, and ends the ownership. */
void ownership_set_ticket(struct guard *guard, uint32_t ticket);

/* guard_forget for such a guard. */
void ownership_give_up(struct guard *guard);

/* Has the allocator tell of what is freed, for as long as that matters. */
void ownership_listen(void);

#endif
