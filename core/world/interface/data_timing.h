/* data_timing.h: when the data of a nonblocking operation moves. No correct program can tell, so
 * this is no choice for a schedule. The model gives the defaults. */
#ifndef MPISIM_DATA_TIMING_H
#define MPISIM_DATA_TIMING_H

#include "core/world/interface/finding.h"

enum data_habit {
    DATA_FILLED_EARLY,    /* a buffer gets its data before the program completes the operation */
    DATA_READ_LATE,       /* a buffer is read at a later call, and not at the start */
    DATA_ARRIVES_AT_ONCE, /* a one-sided call returns only when it has reached its target */
};

struct data_timing {
    bool (*holds)(struct data_timing *timing, enum data_habit habit, struct location call,
                  bool by_default);
    bool lingers; /* ranks pause after each start, to give the data time to come */
    bool varies_reads, varies_transfers; /* ranks must ask about those */
};

#endif
