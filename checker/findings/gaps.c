#include "checker/findings/gaps.h"

#include "checker/findings/diagnostic.h"

static void gap_clear(void *gap)
{
    g_free(((struct gap *)gap)->what);
}

GArray *gaps_new(void)
{
    GArray *gaps = g_array_new(false, false, sizeof(struct gap));
    g_array_set_clear_func(gaps, gap_clear);
    return gaps;
}

guint gap_text_hash(const char *what)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (; *what; what++)
        if (!g_ascii_isdigit(*what))
            g_string_append_c(words, *what);
    return g_string_hash(words);
}

void gaps_add(GArray *gaps, const char *what, const char *file, int line)
{
    struct gap added = {.file = line > 0 ? g_intern_string(file) : NULL, .line = file ? line : 0};
    guint hash = gap_text_hash(what);
    for (guint i = 0; i < gaps->len; i++) {
        const struct gap *gap = &g_array_index(gaps, struct gap, i);
        if (gap->file == added.file && gap->line == added.line && gap_text_hash(gap->what) == hash)
            return;
    }
    added.what = g_strdup(what);
    g_array_append_val(gaps, added);
}

char *gap_describe(const struct gap *gap)
{
    return gap->file ? g_strdup_printf("%s (%s:%d)", gap->what, gap->file, gap->line)
                     : g_strdup(gap->what);
}

json_t *gaps_to_json(const GArray *gaps)
{
    json_t *list = json_array();
    for (guint i = 0; i < gaps->len; i++) {
        const struct gap *gap = &g_array_index(gaps, struct gap, i);
        json_array_append_new(list, json_pack("{s:o, s:o*, s:o*}", "what", json_text(gap->what),
                                              "file", json_text(gap->file), "line",
                                              gap->file ? json_integer(gap->line) : NULL));
    }
    return list;
}

bool gaps_add_json(GArray *gaps, json_t *json)
{
    size_t index;
    json_t *item;
    json_array_foreach (json, index, item) {
        const char *what, *file = NULL;
        int line = 0;
        if (json_unpack(item, "{s:s, s?s, s?i}", "what", &what, "file", &file, "line", &line) != 0)
            return false;
        gaps_add(gaps, what, file, MAX(line, 0));
    }
    return !json || json_is_array(json);
}
