/* preview.h: hands a rank the data of operations that are done, before it completes them, as real
 * libraries do. A preview finishes nothing, so it adds nothing to the order of the run. */
#ifndef MPISIM_WORLD_PREVIEW_H
#define MPISIM_WORLD_PREVIEW_H

#include "core/world/engine/operation.h"

/* For an operation that is done, if the run may fill buffers early. */
void preview_note(struct operation *operation);

/* How many previews go with the thread's next reply. preview_write must follow. */
uint32_t preview_count(struct world *world, const struct thread *thread);

/* Returns the end of what it has written. `to` is NULL if the reply has no room. */
struct completion *preview_write(struct world *world, const struct thread *thread,
                                 struct completion *to);

entry_handler preview_commit_look;

#endif
