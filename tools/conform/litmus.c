#include "tools/conform/litmus.h"

#include "core/system/files.h"
#include "core/system/shipped.h"

enum { SOURCE_MEBIBYTES = 1, DECIMAL_BASE = 10 };

static const struct area {
    const char *name;
    struct library_rules rule;
} areas[] = {
    {"finalize", RULE_LIBRARY_BREAKS_FINALIZE},
    {"attributes", RULE_LIBRARY_BREAKS_ATTRIBUTES},
    {"connectedness", RULE_LIBRARY_BREAKS_CONNECTEDNESS},
    {"ordering", RULE_LIBRARY_BREAKS_ORDERING},
    {"progress", RULE_LIBRARY_BREAKS_PROGRESS},
    {"cancel", RULE_LIBRARY_BREAKS_CANCEL},
    {"buffering", RULE_LIBRARY_BREAKS_BUFFERING},
    {"errors", RULE_LIBRARY_BREAKS_ERRORS},
};

static char *header_text(const char *source, const char *key)
{
    g_autofree char *lead = g_strdup_printf("// %s: ", key);
    const char *found = strstr(source, lead);
    const char *value = found ? found + strlen(lead) : NULL;
    return value ? g_strndup(value, strcspn(value, "\n")) : NULL;
}

static int header_number(const char *source, const char *key)
{
    g_autofree char *value = header_text(source, key);
    return value ? (int)strtol(value, NULL, DECIMAL_BASE) : 0;
}

struct litmus *litmus_read_file(const char *name, const char *path, GError **error)
{
    g_autofree char *source = file_read_text(path, SOURCE_MEBIBYTES, error);
    if (!source)
        return NULL;
    struct litmus *litmus = g_new(struct litmus, 1);
    *litmus = (struct litmus){
        .name = g_strdup(name),
        .path = g_strdup(path),
        .ranks = MAX(header_number(source, "ranks"), 1),
        .sleep_seconds = header_number(source, "sleeps"),
        .standard = header_text(source, "standard"),
        .promise = header_text(source, "rule"),
        .provokes = header_text(source, "provokes"),
    };
    return litmus;
}

struct litmus *litmus_read(const char *name, GError **error)
{
    g_autofree char *relative = g_strdup_printf("litmus/%s.c", name);
    g_autofree char *path = shipped_path(relative);
    return litmus_read_file(name, path, error);
}

void litmus_free(struct litmus *litmus)
{
    if (!litmus)
        return;
    g_free(litmus->name);
    g_free(litmus->path);
    g_free(litmus->standard);
    g_free(litmus->promise);
    g_free(litmus->provokes);
    g_free(litmus);
}

static GPtrArray *list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)litmus_free);
}

static bool read_area(GPtrArray *list, const struct area *area, GError **error)
{
    g_autofree char *folder = g_build_filename("litmus", area->name, NULL);
    g_auto(GStrv) names = shipped_names(&(struct shelf){.folder = folder, .suffix = ".c"});
    if (!*names)
        return refuse(error, "this installation of mpisim lacks %s", folder);
    for (char **each = names; *each; each++) {
        g_autofree char *name = g_build_filename(area->name, *each, NULL);
        struct litmus *litmus = litmus_read(name, error);
        if (!litmus)
            return false;
        litmus->rule = area->rule;
        g_ptr_array_add(list, litmus);
    }
    return true;
}

static gboolean fits(const void *element, const void *given)
{
    const struct litmus *litmus = element;
    g_autofree char *pattern = g_ascii_strdown(given, -1);
    g_auto(GStrv) parts = g_strsplit(litmus->name, "/", 2);
    return g_pattern_match_simple(pattern, litmus->name) ||
           g_pattern_match_simple(pattern, parts[0]) || g_pattern_match_simple(pattern, parts[1]);
}

static bool fits_any(const struct litmus *litmus, char *const *patterns)
{
    while (*patterns && !fits(litmus, *patterns))
        patterns++;
    return *patterns != NULL;
}

GPtrArray *litmus_select(char *const *patterns, GError **error)
{
    g_autoptr(GPtrArray) list = list_new();
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        if (!read_area(list, &areas[i], error))
            return NULL;
    for (char *const *pattern = patterns; *pattern; pattern++) {
        if (!g_ptr_array_find_with_equal_func(list, *pattern, fits, NULL)) {
            refuse(error, "no litmus program fits '%s'; `mpisim conform --list` names them",
                   *pattern);
            return NULL;
        }
    }
    for (guint i = list->len; *patterns && i-- > 0;)
        if (!fits_any(list->pdata[i], patterns))
            g_ptr_array_remove_index(list, i);
    return g_steal_pointer(&list);
}

GPtrArray *litmus_habits(GError **error)
{
    g_autoptr(GPtrArray) list = list_new();
    return read_area(list, &(struct area){.name = "habits"}, error) ? g_steal_pointer(&list) : NULL;
}

static bool append_file(const char *path, GHashTable *included, GString *text, GError **error)
{
    const char *directive = "#include \"";
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *source = file_read_text(path, SOURCE_MEBIBYTES, error);
    if (!source)
        return false;
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++) {
        if (!g_str_has_prefix(*line, directive)) {
            g_string_append_printf(text, "%s\n", *line);
            continue;
        }
        const char *name = g_strdelimit(*line + strlen(directive), "\"", '\0');
        g_autofree char *header = g_canonicalize_filename(name, folder);
        if (g_hash_table_add(included, g_strdup(header)) &&
            !append_file(header, included, text, error))
            return false;
    }
    return true;
}

bool litmus_append_source(const struct litmus *litmus, GString *text, GError **error)
{
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return append_file(litmus->path, included, text, error);
}
