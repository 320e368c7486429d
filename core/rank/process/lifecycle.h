/* lifecycle.h: where this process stands between MPI_Init and MPI_Finalize. */
#ifndef MPISIM_LIFECYCLE_H
#define MPISIM_LIFECYCLE_H

#include "core/rank/call/call.h"

/* Predefines the communicators, groups, infos and error handlers, before the first call. */
void lifecycle_setup(void);

/* Reports a call that may not be made at this point. Every call passes here. */
int lifecycle_admit(const struct call *call);

/* For object_resolve: reports a `restricted` object that may not be used at this point. */
int lifecycle_admit_object(struct object *object);

/* Whether the World Model is in use, with its error handlers. */
bool lifecycle_world_is_active(void);

bool lifecycle_is_finalized(void);

/* For MPI_Init and MPI_Session_init. */
void lifecycle_start(int thread_level);

/* Whether this is the thread that first started MPI. */
bool lifecycle_on_main_thread(void);

/* The highest thread level that this process was granted, and the call that asked for it. */
int lifecycle_thread_level(void);
site_id lifecycle_started_at(void);

#endif
