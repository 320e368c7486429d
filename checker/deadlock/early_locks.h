/* early_locks.h: MPI_Win_lock_all may take every lock at once, in any order, where by default it
 * takes each when it is first needed (12.5.3). That makes a difference only if another rank has an
 * exclusive lock on the window which nothing orders before or after the epoch. */
#ifndef MPISIM_EARLY_LOCKS_H
#define MPISIM_EARLY_LOCKS_H

#include "core/world/interface/chooser.h"

/* Add the observer to the setup of one run, and the chooser to have the locks taken early. */
struct early_locks {
    struct observer observer;
    struct chooser chooser;
    bool matter; /* the run had such an exclusive lock */
    GHashTable *windows;
};

void early_locks_init(struct early_locks *early);
void early_locks_clear(struct early_locks *early);

#endif
