/* mappings.h: where the program's memory lies, apart from the library's own. */
#ifndef MPISIM_MAPPINGS_H
#define MPISIM_MAPPINGS_H

#include "core/common/intervals.h"

enum { MAPPING_LIMIT = 1024, BOOKKEEPING_LIMIT = 8 };

struct mappings {
    struct range data[MAPPING_LIMIT]; /* what can be written, or has been */
    size_t data_count;
    intptr_t heap_start, stack_end;
    struct range bookkeeping[BOOKKEEPING_LIMIT]; /* within `data`, and not the program's */
    size_t bookkeeping_count;
};

/* Returns how many bytes of /proc it has read; 0 if there are too many mappings, or the process
 * shares memory with another. It allocates nothing. */
int64_t mappings_read(struct mappings *mappings);

#endif
