#include "tools/compile/interfaces.h"

#include "core/system/shipped.h"

static bool sources_match(const GPtrArray *line, const char *directory, const char *pattern)
{
    for (guint index = 0; index < line->len; index++) {
        const struct language *language = language_of_source(line->pdata[index]);
        if (language && language->fortran && source_matches(line->pdata[index], directory, pattern))
            return true;
    }
    return false;
}

static bool passes_syntax_check(const GPtrArray *line, const char *directory)
{
    g_autoptr(GPtrArray) trial = flags_new();
    flags_add(trial, (const char *const *)line->pdata);
    flags_add(trial, ARGUMENTS("-fsyntax-only"));
    int status = 0;
    return g_spawn_sync(directory, (char **)trial->pdata, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL |
                            G_SPAWN_STDERR_TO_DEV_NULL,
                        NULL, NULL, NULL, NULL, &status, NULL) &&
           status == 0;
}

void interfaces_add_if_possible(GPtrArray *line, const char *directory, bool whole_program)
{
    if (!sources_match(line, directory, "\\bmpif\\.h") ||
        (!whole_program && sources_match(line, directory, FORTRAN_MODULE_PATTERN)))
        return;
    g_autofree char *include = shipped_mpi_path("include");
    g_autofree char *plain = g_strconcat("-I", include, NULL);
    guint place = 0;
    g_ptr_array_find_with_equal_func(line, plain, g_str_equal, &place);
    g_ptr_array_insert(line, (gint)place, g_strconcat(plain, "/checked", NULL));
    if (!passes_syntax_check(line, directory))
        g_ptr_array_remove_index(line, place);
}
