/* gain.h: how far this rank's clocks have run ahead of its virtual time, and so of other ranks'.
 * For each place that reads a clock, the run chooses what they gain at every reading there. */
#ifndef MPISIM_GAIN_H
#define MPISIM_GAIN_H

#include "core/common/base.h"

/* Adds the gain of a reading, and returns the total. `caller` is NULL for MPI_Wtime. */
vtime gain_at_reading(const void *caller);

vtime gain_so_far(void);

#endif
