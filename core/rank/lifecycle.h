/* lifecycle.h: where this process stands between MPI_Init and MPI_Finalize. */
#ifndef MPISIM_LIFECYCLE_H
#define MPISIM_LIFECYCLE_H

#include "core/rank/call.h"

/* Predefines the communicators, groups, infos and error handlers, before the first call. */
void lifecycle_setup(void);

/* Reports a call that may not be made at this point. Every call passes here. */
int lifecycle_admit(const struct call *call);

/* The highest thread level that this process was granted, and the call that asked for it. */
int lifecycle_thread_level(void);
site_id lifecycle_started_at(void);

#endif
