#include "tools/cli/rank_counts.h"

#include "checker/findings/ranks.h"
#include "checker/text/terminal.h"
#include "core/system/files.h"
#include "core/world/interface/chooser.h"

static bool read_count(const char *text, guint64 *count, GError **error)
{
    if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, count, NULL))
        return refuse(error, "-n takes a number of ranks, or a list such as 1-4,7, not '%s'", text);
    if (*count < 1)
        return refuse(error, "say how many ranks to run, at least 1: for example, -n 4");
    return *count <= WORLD_PROCESS_LIMIT ||
           refuse(error, "a run may have at most %d ranks", WORLD_PROCESS_LIMIT);
}

static bool read_range(const char *text, GArray *ranks, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    guint64 first, last;
    if (!read_count(ends[0] ? g_strstrip(ends[0]) : "", &first, error) ||
        !read_count(ends[1] ? g_strstrip(ends[1]) : ends[0], &last, error))
        return false;
    for (guint64 count = first; count <= last; count++)
        ranks_add(ranks, (struct rank_id){.rank = (int)count});
    return first <= last || refuse(error, "the range %s of -n ends before it begins", text);
}

GArray *rank_counts_parse(const char *text, GError **error)
{
    g_auto(GStrv) ranges = g_strsplit(*text ? text : " ", ",", -1);
    g_autoptr(GArray) sorted = ranks_new();
    for (char **range = ranges; *range; range++)
        if (!read_range(*range, sorted, error))
            return NULL;
    GArray *counts = g_array_new(false, false, sizeof(int));
    for (guint i = 0; i < sorted->len; i++)
        g_array_append_vals(counts, &(int){ranks_at(sorted, i).rank}, 1);
    return counts;
}

char *rank_counts_describe(const GArray *counts)
{
    g_autoptr(GArray) numbers = ranks_new();
    for (guint i = 0; i < counts->len; i++)
        ranks_add(numbers, (struct rank_id){.rank = rank_counts_at(counts, i)});
    g_autoptr(GString) text = g_string_new(NULL);
    ranks_describe(numbers, text);
    return g_strdup_printf("%s rank%s", strchr(text->str, ' ') + 1,
                           plural(rank_counts_at(counts, counts->len - 1)));
}
