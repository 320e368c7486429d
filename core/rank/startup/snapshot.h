/* snapshot.h: leaves a copy of the rank behind, held before a reply, from which later runs fork it.
 * The other end is core/runtime/reuse/snapshots.h. */
#ifndef MPISIM_SNAPSHOT_H
#define MPISIM_SNAPSHOT_H

#include <stdbool.h>

/* Call it when a reply has come. True in a rank of a later run, whose own reply is yet to come. */
bool snapshot_take_if_asked(void);

#endif
