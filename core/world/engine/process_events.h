/* process_events.h: what a process does outside MPI that the world has to know of. */
#ifndef MPISIM_PROCESS_EVENTS_H
#define MPISIM_PROCESS_EVENTS_H

#include "core/world/engine/world.h"

entry_handler process_events_commit;

#endif
