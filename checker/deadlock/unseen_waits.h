/* unseen_waits.h: two ways in which a rank may wait for another that the unbuffered replay cannot
 * follow. If a run shows either, a further run is made with the chooser.
 * - A flag in a shared window is stored after a send, which may have to wait for its receive.
 * - A flag is put or accumulated, and its origin waits for others before the flush. Until then a
 *   library may hold the update back (12.7.3). */
#ifndef MPISIM_UNSEEN_WAITS_H
#define MPISIM_UNSEEN_WAITS_H

#include "core/world/interface/chooser.h"

struct unseen_waits {
    struct observer observer;
    struct chooser chooser; /* its kinds are 0 while there is no need for it */
    bool waits_unflushed, polls;
    GArray *processes;
    GHashTable *shared_windows; /* their contexts */
};

void unseen_waits_init(struct unseen_waits *unseen);

void unseen_waits_clear(struct unseen_waits *unseen);

#endif
