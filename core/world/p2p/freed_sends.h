/* freed_sends.h: whether a rank that reuses the buffer of a freed request can know that its
 * message was received (3.7.3). It costs nothing until a send's request is freed. */
#ifndef MPISIM_WORLD_FREED_SENDS_H
#define MPISIM_WORLD_FREED_SENDS_H

#include "core/world/interface/state.h"

entry_handler freed_sends_commit;
void freed_sends_destroy(struct world *world);

#endif
