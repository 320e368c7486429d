/* runs.h: a growing list of byte ranges. */
#ifndef MPISIM_RUNS_H
#define MPISIM_RUNS_H

#include "core/common/intervals.h"
#include "core/rank/datatype.h"

/* All zeros is the empty list. Its owner frees `items`. */
struct runs {
    struct range *items;
    size_t count, capacity;
};

void runs_add(struct runs *runs, struct range range);

/* The runs that buffer_visit would visit. */
struct runs runs_of_buffer(struct buffer buffer, int64_t skip, int64_t bytes);

#endif
