#include "checker/report/suppressions.h"

#include "core/files/files.h"

enum { FORMAT_VERSION = 1, FILE_LIMIT_MEBIBYTES = 4 };

enum key { KEY_RULE, KEY_CLASS, KEY_FUNCTION, KEY_FILE, KEY_LIBRARY, KEYS };
static const char *const key_names[KEYS] = {"rule", "class", "function", "file", "library"};

/* A finding is suppressed if it meets every pattern that is given. They are in lower case. */
struct suppression {
    char *patterns[KEYS];
};

struct suppressions {
    GArray *list;
};

static void suppression_clear(void *data)
{
    struct suppression *suppression = data;
    for (int key = 0; key < KEYS; key++)
        g_free(suppression->patterns[key]);
}

struct suppressions *suppressions_new(void)
{
    struct suppressions *suppressions = g_new(struct suppressions, 1);
    suppressions->list = g_array_new(false, true, sizeof(struct suppression));
    g_array_set_clear_func(suppressions->list, suppression_clear);
    return suppressions;
}

void suppressions_free(struct suppressions *suppressions)
{
    g_array_unref(suppressions->list);
    g_free(suppressions);
}

/* GLib's patterns abort on anything but UTF-8. */
static char *fold(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_ascii_strdown(valid, -1);
}

static bool fits(const char *pattern, const char *text)
{
    g_autofree char *lower = pattern && text ? fold(text) : NULL;
    return !pattern || (lower && g_pattern_match_simple(pattern, lower));
}

static bool covers_rule(const struct suppression *suppression, const struct rule *rule)
{
    return fits(suppression->patterns[KEY_RULE], rule->name) &&
           fits(suppression->patterns[KEY_CLASS], rule->class);
}

static bool covers_some_rule(const struct suppression *suppression)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (covers_rule(suppression, &rules[rule]))
            return true;
    return false;
}

/* A word without a key names a rule. */
static bool parse_word(struct suppression *suppression, const char *word, GError **error)
{
    const char *equals = strchr(word, '=');
    g_autofree char *name = equals ? g_ascii_strdown(word, equals - word) : g_strdup("rule");
    const char *pattern = equals ? equals + 1 : word;
    int key = 0;
    while (key < KEYS && !g_str_equal(name, key_names[key]))
        key++;
    if (key == KEYS)
        return refuse(error, "'%s' is not a key: use rule, class, function, file or library", name);
    if (suppression->patterns[key])
        return refuse(error, "%s is given twice: write KEY=PATTERN, one suppression a line", name);
    if (!*pattern)
        return refuse(error, "%s has no pattern", name);
    suppression->patterns[key] = fold(pattern);
    return true;
}

static bool parse_line(struct suppression *suppression, const char *line, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        return refuse(error, "expected KEY=PATTERN words, with every quote closed");
    for (char **word = words; *word; word++)
        if (!parse_word(suppression, *word, error))
            return false;
    return covers_some_rule(suppression) ||
           refuse(error, "no rule fits '%s': `mpisim explain` lists the rules", line);
}

bool suppressions_add(struct suppressions *suppressions, const char *line, const char *origin,
                      GError **error)
{
    struct suppression suppression = {0};
    if (!parse_line(&suppression, line, error)) {
        suppression_clear(&suppression);
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    g_array_append_val(suppressions->list, suppression);
    return true;
}

static bool add_file_line(struct suppressions *suppressions, char *line, const char *origin,
                          GError **error)
{
    static const char header[] = "mpisim-suppressions";
    if (!*line || *line == '#')
        return true;
    if (g_ascii_strncasecmp(line, header, strlen(header)) != 0)
        return suppressions_add(suppressions, line, origin, error);
    const char *version = g_strchug(line + strlen(header));
    return g_str_equal(version, DECIMAL(FORMAT_VERSION)) ||
           refuse(error, "%s: this mpisim reads version %d of the format, not '%s'", origin,
                  FORMAT_VERSION, version);
}

bool suppressions_read(struct suppressions *suppressions, const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, FILE_LIMIT_MEBIBYTES, error);
    int number = 1;
    for (char *rest = text; rest; number++) {
        g_autofree char *origin = g_strdup_printf("%s:%d", path, number);
        char *line = strsep(&rest, "\n");
        if (!add_file_line(suppressions, g_strstrip(line), origin, error))
            return false;
    }
    return text != NULL;
}

/* The pattern may leave out any leading folders. */
static bool fits_path(const char *pattern, const char *path)
{
    g_autofree char *anywhere = g_strconcat("*/", pattern, NULL);
    return fits(pattern, path) || fits(anywhere, path);
}

/* "petsc" and "libpetsc" both fit libpetsc.so.3.18. */
static bool fits_library(const char *pattern, const char *module)
{
    if (!module)
        return false;
    g_autofree char *stem = g_strndup(module, strcspn(module, "."));
    return fits(pattern, module) || fits(pattern, stem) ||
           (g_str_has_prefix(stem, "lib") && fits(pattern, stem + strlen("lib")));
}

static bool fits_frame(enum key key, const char *pattern, const struct frame *frame)
{
    if (key == KEY_FUNCTION)
        return fits(pattern, frame->function);
    if (key == KEY_FILE)
        return fits(pattern, frame->file) || fits_path(pattern, frame->path);
    return fits_library(pattern, frame->module);
}

static bool fits_fault(enum key key, const char *pattern, const struct diagnostic *diagnostic)
{
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        const struct span *span = diagnostic->spans->pdata[i];
        for (int frame = 0; span->primary && frame < span->backtrace->count; frame++)
            if (fits_frame(key, pattern, &span->backtrace->frames[frame]))
                return true;
    }
    return false;
}

static bool covers(const struct suppression *suppression, const struct diagnostic *diagnostic)
{
    if (!covers_rule(suppression, &rules[diagnostic->rule]))
        return false;
    for (int key = KEY_FUNCTION; key < KEYS; key++)
        if (suppression->patterns[key] && !fits_fault(key, suppression->patterns[key], diagnostic))
            return false;
    return true;
}

bool suppressions_match(const struct suppressions *suppressions,
                        const struct diagnostic *diagnostic)
{
    for (guint i = 0; i < suppressions->list->len; i++)
        if (covers(&g_array_index(suppressions->list, struct suppression, i), diagnostic))
            return true;
    return false;
}
