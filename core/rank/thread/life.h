/* life.h: the start and end of threads. */
#ifndef MPISIM_THREAD_LIFE_H
#define MPISIM_THREAD_LIFE_H

#include "core/common/base.h"

/* False in a process that is no rank, with --system-threads, and under ThreadSanitizer. */
bool life_controls_threads(void);

/* Whether an OpenMP runtime has started a thread under the scheduler. */
extern bool life_has_openmp_threads;

/* Has the calling thread leave the scheduler, once the program's destructors for it have run. */
void life_watch_for_end(void);

#endif
