/* gap.h: tells the report of a check that this run needed and did not get. */
#ifndef MPISIM_RANK_GAP_H
#define MPISIM_RANK_GAP_H

#include "core/common/base.h"

/* At the line of the current call. The text says what was not covered. */
SELDOM void call_gap(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
