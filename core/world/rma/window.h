/* window.h: one-sided communication (MPI 5.0, chapter 12).
 * A rank checks its own epochs. The world grants locks, pairs posts with starts, applies each
 * transfer when it reaches its target, and finds the accesses that nothing orders. */
#ifndef MPISIM_WORLD_WINDOW_H
#define MPISIM_WORLD_WINDOW_H

#include "core/world/engine/communicator.h"

entry_handler window_commit;

/* Frees the window that lives on the communicator, if any, once all operations are gone. */
void window_destroy(struct communicator *communicator);

#endif
