/* coverage.h: how much of a pending buffer is checked. That is all of it, or there is a gap. */
#ifndef MPISIM_COVERAGE_H
#define MPISIM_COVERAGE_H

#include "core/rank/buffers/guard.h"

/* The number of leading elements to check, of a buffer that the current call hands to MPI. */
int64_t coverage_of(struct buffer buffer, enum access access, site_id site);

/* The receive at this site has got a message of `bytes`, in a buffer of `room`. */
void coverage_note_message(site_id site, int64_t bytes, int64_t room);

#endif
