#include "tools/compile/sources.h"

#include "core/system/files.h"

enum { SOURCE_LIMIT_MEBIBYTES = 16 };

bool sources_has_main(const char *name, const char *directory)
{
    return source_matches(name, directory,
                          language_of_source(name)->fortran
                              ? "^\\h*program\\h+\\w"
                              : "^\\h*((int|void|auto)\\s+)?main\\s*\\(");
}

/* Whether the one Fortran file uses or extends a module that the other defines. */
static bool needs_module_of(const char *user, const char *maker, const char *directory)
{
    g_autofree char *path = source_path(maker, directory);
    g_autofree char *text = file_read_text(path, SOURCE_LIMIT_MEBIBYTES, NULL);
    g_autoptr(GRegex) definition =
        g_regex_new("^\\h*module\\h+(\\w+)\\h*(!|$)",
                    G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(definition, text ? text : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *module = g_match_info_fetch(match, 1);
        g_autofree char *use =
            g_strdup_printf("(^|;)\\h*(use\\b([^!\\n]*::)?|submodule\\h*\\()\\h*%s\\b", module);
        if (source_matches(user, directory, use))
            return true;
    }
    return false;
}

/* Moves one file from `left` to `ordered`, after those whose modules it needs. */
static void place(GPtrArray *left, guint index, GPtrArray *ordered, const char *directory)
{
    char *name = g_ptr_array_steal_index(left, index);
    for (guint i = 0; language_of_source(name)->fortran && i < left->len;) {
        bool needs = needs_module_of(name, left->pdata[i], directory);
        if (needs)
            place(left, i, ordered, directory);
        i = needs ? 0 : i + 1;
    }
    g_ptr_array_add(ordered, name);
}

GStrv sources_of_command(char *const *argv, const char *directory, char *const **arguments)
{
    const struct language *language = language_of_source(argv[0]);
    g_autoptr(GPtrArray) left = flags_new();
    g_ptr_array_add(left, g_strdup(argv[0]));
    char *const *word = argv + 1;
    for (int mains = -1; *word && language_of_source(*word) == language; word++) {
        g_autofree char *path = source_path(*word, directory);
        if (mains < 0)
            mains = sources_has_main(argv[0], directory);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            (mains += sources_has_main(*word, directory)) > 1)
            break;
        g_ptr_array_add(left, g_strdup(*word));
    }
    *arguments = word + (g_strcmp0(*word, "--") == 0 && word[1] && language_of_source(word[1]));

    GPtrArray *ordered = flags_new();
    while (left->len > 0)
        place(left, 0, ordered, directory);
    return (GStrv)g_ptr_array_free(ordered, false);
}
