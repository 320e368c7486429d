/* inherited.h: the descriptors past the standard three that mpisim was started with, which ranks
 * get under the same numbers. */
#ifndef MPISIM_INHERITED_H
#define MPISIM_INHERITED_H

#include "core/runtime/runtime.h"

/* Call it before any library has opened a file. Without it, ranks inherit nothing. */
void inherited_note(void);

/* Their numbers, in order. */
const GArray *inherited_numbers(void);

/* Whether a rank could write through one. */
bool inherited_can_be_written(void);

/* What is passed in the place of each, for the runs of one use. A private run reads files from
 * where they stood at the start, and what it writes goes nowhere. */
GArray *inherited_open(enum file_use use);

/* Makes them as new, for the next run. */
void inherited_rewind(const GArray *passed, enum file_use use);

#endif
