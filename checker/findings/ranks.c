#include "checker/findings/ranks.h"

enum { PIECES_SHOWN = 8, SHORTEST_RANGE = 3 };

GArray *ranks_new(void)
{
    return g_array_new(false, false, sizeof(struct rank_id));
}

static bool before(struct rank_id a, struct rank_id b)
{
    return a.job != b.job ? a.job < b.job : a.rank < b.rank;
}

void ranks_add(GArray *ranks, struct rank_id id)
{
    guint low = 0, high = ranks->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (before(ranks_at(ranks, middle), id))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == ranks->len || before(id, ranks_at(ranks, low)))
        g_array_insert_val(ranks, low, id);
}

void ranks_add_all(GArray *ranks, const GArray *more)
{
    for (guint i = 0; i < more->len; i++)
        ranks_add(ranks, ranks_at(more, i));
}

bool ranks_meet(const GArray *a, const GArray *b)
{
    for (guint i = 0, k = 0; i < a->len && k < b->len;) {
        if (before(ranks_at(a, i), ranks_at(b, k)))
            i++;
        else if (before(ranks_at(b, k), ranks_at(a, i)))
            k++;
        else
            return true;
    }
    return false;
}

/* How many ranks from `first` on are shown as one piece: a range, or a single number. */
static guint piece_length(const GArray *ranks, guint first, guint end)
{
    guint length = 1;
    while (first + length < end &&
           ranks_at(ranks, first + length).rank - (int)length == ranks_at(ranks, first).rank)
        length++;
    return length < SHORTEST_RANGE ? 1 : length;
}

static void describe_job(const GArray *ranks, guint first, guint end, GString *text)
{
    g_string_append(text, end - first == 1 ? "rank " : "ranks ");
    for (guint at = first, pieces = 0, length; at < end; at += length, pieces++) {
        length = piece_length(ranks, at, end);
        bool last = at + length == end;
        if (pieces == PIECES_SHOWN && !last) {
            g_string_append_printf(text, " and %u more", end - at);
            break;
        }
        if (pieces > 0)
            g_string_append(text, last ? " and " : ", ");
        g_string_append_printf(text, "%d", ranks_at(ranks, at).rank);
        if (length > 1)
            g_string_append_printf(text, "-%d", ranks_at(ranks, at + length - 1).rank);
    }
    if (ranks_at(ranks, first).job != 0)
        g_string_append_printf(text, " of job %d", ranks_at(ranks, first).job);
}

void ranks_describe(const GArray *ranks, GString *text)
{
    if (ranks->len == 0)
        g_string_append(text, "no rank");
    for (guint first = 0, end = 0, jobs = 0; first < ranks->len; first = end, jobs++) {
        if (jobs == PIECES_SHOWN) {
            g_string_append_printf(text, ", and %u more in other jobs", ranks->len - first);
            break;
        }
        while (end < ranks->len && ranks_at(ranks, end).job == ranks_at(ranks, first).job)
            end++;
        if (jobs > 0)
            g_string_append(text, end == ranks->len ? ", and " : ", ");
        describe_job(ranks, first, end, text);
    }
}
