/* allocate.h: memory for the recorder, which ends the rank if there is none. */
#ifndef MPISIM_RECORD_ALLOCATE_H
#define MPISIM_RECORD_ALLOCATE_H

#include <err.h>
#include <stdlib.h>

static inline void *allocated(void *block)
{
    if (!block)
        errx(EXIT_FAILURE, "mpisim record has run out of memory");
    return block;
}

#endif
