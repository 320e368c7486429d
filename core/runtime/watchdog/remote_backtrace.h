/* remote_backtrace.h: where a process is, seen from outside, so that it needs no help from the
 * process.
 */
#ifndef MPISIM_REMOTE_BACKTRACE_H
#define MPISIM_REMOTE_BACKTRACE_H

#include "core/world/interface/site.h"

/* The stack of its main thread, which is held still for a moment. NULL if it cannot be traced. */
const struct site *remote_backtrace_of(int pid);

#endif
