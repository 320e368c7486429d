/* overlap.h: bytes that one collective call uses twice. */
#ifndef MPISIM_RANK_COLLECTIVE_OVERLAP_H
#define MPISIM_RANK_COLLECTIVE_OVERLAP_H

#include "core/rank/collective/side.h"

/* Reports bytes that are written twice, or read and written, or, if `reads_once`, read twice. */
int overlap_check(const struct side *send, const struct side *receive, bool reads_once);

#endif
