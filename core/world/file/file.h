/* file.h: files, as far as they concern more than one rank: whose turn it is, the shared pointers,
 * and accesses that conflict. All files are on one disk, which serves one turn at a time. */
#ifndef MPISIM_WORLD_FILE_H
#define MPISIM_WORLD_FILE_H

#include "core/world/engine/operation.h"

entry_handler file_commit;

/* Call it after the operations are gone. */
void files_destroy(struct world *world);

#endif
