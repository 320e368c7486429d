/* file.h: files, as far as they concern more than one rank: whose turn it is, the shared pointers,
 * and accesses that conflict. All files are on one disk, which serves one turn at a time. */
#ifndef MPISIM_WORLD_FILE_H
#define MPISIM_WORLD_FILE_H

#include "core/world/operation.h"

entry_handler file_commit;

/* The path of the file that the operation may create, change or delete; NULL for any other
 * operation. When observers hear of its start, nothing has been done to the file yet. */
const char *file_changed_by(const struct operation *operation);

/* Whether the operation lets its rank at the files. */
bool file_is_turn(const struct operation *operation);

/* Call it after the operations are gone. */
void files_destroy(struct world *world);

#endif
