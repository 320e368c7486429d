/* rank_counts.h: a set of numbers of ranks, such as -n 1-4,7 gives. It is a GArray of int, in
 * ascending order. */
#ifndef MPISIM_RANK_COUNTS_H
#define MPISIM_RANK_COUNTS_H

#include <glib.h>

/* Reads numbers and ranges between commas, in any order. The result is never empty. */
GArray *rank_counts_parse(const char *text, GError **error);

/* "1 rank", or "1-4 and 7 ranks". The caller frees it. */
char *rank_counts_describe(const GArray *counts);

static inline int rank_counts_at(const GArray *counts, guint index)
{
    return g_array_index(counts, int, index);
}

#endif
