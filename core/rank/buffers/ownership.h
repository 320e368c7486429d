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

#endif
