/* stuck.h: what a thread says for the report of a deadlock. */
#ifndef MPISIM_THREAD_STUCK_H
#define MPISIM_THREAD_STUCK_H

#include "core/rank/thread/thread.h"

/* For the calling thread. Its stack can be walked only from a wrapper that the program called. */
void stuck_explain(struct wait_reason reason, bool is_in_wrapper);

#endif
