/* displacement.h: blames a displacement, and not the pointer, for data that lies where the process
 * has no memory. Negative displacements are legal, so only their effect is judged. */
#ifndef MPISIM_DISPLACEMENT_H
#define MPISIM_DISPLACEMENT_H

#include "core/rank/datatype/datatype.h"

/* One block of a collective's argument `buffer`, which is `base`. `array[index]`, which is `value`,
 * has put it where it is. */
int displacement_check_block(const void *base, struct buffer block, const char *buffer,
                             const char *array, int index, int64_t value);

/* For a buffer that is not all mapped, in the call at `site`: reports the argument of its
 * datatype's constructor that is to blame. False if none is. */
bool displacement_blame_datatype(struct buffer buffer, const char *argument, site_id site);

#endif
