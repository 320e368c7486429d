/* ranks.h: a set of ranks, as a GArray of struct rank_id in order of job and rank. */
#ifndef MPISIM_RANKS_H
#define MPISIM_RANKS_H

#include <glib.h>
#include <stdbool.h>

struct rank_id {
    int job, rank;
};

GArray *ranks_new(void);
void ranks_add(GArray *ranks, struct rank_id id);
void ranks_add_all(GArray *ranks, const GArray *more);

/* Whether they have a rank in common. */
bool ranks_meet(const GArray *a, const GArray *b);

static inline struct rank_id ranks_at(const GArray *ranks, guint index)
{
    return g_array_index(ranks, struct rank_id, index);
}

/* Appends "rank 3", "ranks 0 and 1" or "ranks 0-7, 9 and 11", with the job if it is not the
 * first. A long list is cut short. */
void ranks_describe(const GArray *ranks, GString *text);

#endif
