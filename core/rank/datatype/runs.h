/* runs.h: a growing list of byte ranges. */
#ifndef MPISIM_RUNS_H
#define MPISIM_RUNS_H

#include "core/common/stripes.h"
#include "core/rank/datatype/datatype.h"

/* All zeros is the empty list. Its owner frees `items`. */
struct runs {
    struct range *items;
    size_t count, capacity;
};

void runs_add(struct runs *runs, struct range range);

/* The runs that buffer_visit would visit. */
struct runs runs_of_buffer(struct buffer buffer, int64_t skip, int64_t bytes);

/* Puts the runs in ascending order, and joins those that meet or touch. Returns whether any met. */
bool runs_sort(struct runs *runs);

/* The bytes of `count` elements of a datatype at address 0. */
struct sorted_runs {
    int references;
    int64_t count;
    struct stripes stripes; /* whose runs it owns */
};

/* A new reference. A datatype keeps its latest, so all columns of a matrix share one. */
struct sorted_runs *sorted_runs_of(struct buffer buffer);
void sorted_runs_release(struct sorted_runs *sorted);

#endif
