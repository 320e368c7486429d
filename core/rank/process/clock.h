/* clock.h: time as a rank sees it. MPI_Wtime and the sleep functions are virtual. */
#ifndef MPISIM_CLOCK_H
#define MPISIM_CLOCK_H

#include "core/common/base.h"

/* How often the program has read any clock, virtual or real. */
uint64_t clock_readings(void);

#endif
