/* whereabouts.h: where a process is, seen from outside, so that it needs no help from the process.
 */
#ifndef MPISIM_WHEREABOUTS_H
#define MPISIM_WHEREABOUTS_H

#include "core/world/site.h"

/* The stack of its main thread, which is held still for a moment. NULL if it cannot be traced. */
const struct site *whereabouts_of(int pid);

#endif
