#include "checker/report/suppressions.h"

#include "checker/report/baseline.h"
#include "checker/symbols/names.h"
#include "core/system/files.h"

#define FORMAT_NAME "mpisim-suppressions"

/* Version 2 only adds keys. */
enum { FORMAT_VERSION = 2, FILE_LIMIT_MEBIBYTES = 4 };

enum key {
    KEY_RULE,
    KEY_CLASS,
    KEY_FUNCTION,
    KEY_FILE,
    KEY_LIBRARY,
    KEY_STACK,
    KEY_SOURCE,
    KEY_LIMIT,
    KEYS
};
static const char *const key_names[KEYS] = {"rule",    "class", "function", "file",
                                            "library", "stack", "source",   "limit"};

/* A finding is suppressed if it meets every pattern that is given. They are in lower case. */
struct suppression {
    char *patterns[KEYS];
    guint64 limit;
    char *described;    /* its origin and its text */
    GHashTable *hidden; /* the identities of the findings */
};

struct suppressions {
    GArray *list;
    /* A written file has a line for each finding, so those are looked up. */
    GHashTable
        *by_stack; /* a stack without wildcards, or "" for all the rest, to places in `list` */
};

static void suppression_clear(void *data)
{
    struct suppression *suppression = data;
    for (int key = 0; key < KEYS; key++)
        g_free(suppression->patterns[key]);
    g_free(suppression->described);
    g_hash_table_unref(suppression->hidden);
}

struct suppressions *suppressions_new(void)
{
    struct suppressions *suppressions = g_new(struct suppressions, 1);
    suppressions->list = g_array_new(false, true, sizeof(struct suppression));
    g_array_set_clear_func(suppressions->list, suppression_clear);
    suppressions->by_stack =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    return suppressions;
}

void suppressions_free(struct suppressions *suppressions)
{
    g_hash_table_unref(suppressions->by_stack);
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
        return refuse(
            error,
            "'%s' is not a key: use rule, class, function, file, library, stack, source or limit",
            name);
    if (suppression->patterns[key])
        return refuse(error, "%s is given twice: write KEY=PATTERN, one suppression a line", name);
    if (!*pattern)
        return refuse(error, "%s has no pattern", name);
    suppression->patterns[key] = fold(pattern);
    return key != KEY_LIMIT ||
           g_ascii_string_to_unsigned(pattern, 10, 1, G_MAXUINT, &suppression->limit, NULL) ||
           refuse(error, "limit takes a number of findings, from 1 on");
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
    struct suppression suppression = {
        .limit = G_MAXUINT,
        .described = g_strconcat(origin, ": ", line, NULL),
        .hidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!parse_line(&suppression, line, error)) {
        suppression_clear(&suppression);
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    const char *stack = suppression.patterns[KEY_STACK];
    stack = stack && !strpbrk(stack, "*?") ? stack : "";
    GArray *places = g_hash_table_lookup(suppressions->by_stack, stack);
    if (!places)
        g_hash_table_insert(suppressions->by_stack, (void *)stack,
                            places = g_array_new(false, false, sizeof(guint)));
    g_array_append_val(places, suppressions->list->len);
    g_array_append_val(suppressions->list, suppression);
    return true;
}

static bool add_file_line(struct suppressions *suppressions, char *line, const char *origin,
                          GError **error)
{
    if (!*line || *line == '#')
        return true;
    if (g_ascii_strncasecmp(line, FORMAT_NAME, strlen(FORMAT_NAME)) != 0)
        return suppressions_add(suppressions, line, origin, error);
    const char *version = g_strchug(line + strlen(FORMAT_NAME));
    return g_ascii_string_to_unsigned(version, 10, 1, FORMAT_VERSION, NULL, NULL) ||
           refuse(error, "%s: this mpisim reads versions 1 to %d of the format, not '%s'", origin,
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
        return fits(pattern, frame->function) || fits(pattern, name_shorten(frame->function));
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

struct candidate_finding {
    const struct diagnostic *diagnostic;
    const char *stack, *source;
};

static bool covers(const struct suppression *suppression, const struct candidate_finding *finding)
{
    const struct diagnostic *diagnostic = finding->diagnostic;
    if (g_hash_table_contains(suppression->hidden, diagnostic->identity))
        return true;
    if (!covers_rule(suppression, &rules[diagnostic->rule]) ||
        g_hash_table_size(suppression->hidden) >= suppression->limit)
        return false;
    for (int key = KEY_FUNCTION; key <= KEY_LIBRARY; key++)
        if (suppression->patterns[key] && !fits_fault(key, suppression->patterns[key], diagnostic))
            return false;
    /* Where the source is not at hand, the limit still keeps new callers from being hidden. */
    return fits(suppression->patterns[KEY_STACK], finding->stack) &&
           (!finding->source || fits(suppression->patterns[KEY_SOURCE], finding->source));
}

static bool hide(struct suppressions *suppressions, const char *stack,
                 const struct candidate_finding *finding)
{
    const GArray *places = g_hash_table_lookup(suppressions->by_stack, stack);
    bool is_hidden = false;
    for (guint i = 0; places && i < places->len; i++) {
        struct suppression *suppression =
            &g_array_index(suppressions->list, struct suppression, g_array_index(places, guint, i));
        if (covers(suppression, finding)) {
            g_hash_table_add(suppression->hidden, g_strdup(finding->diagnostic->identity));
            is_hidden = true;
        }
    }
    return is_hidden;
}

bool suppressions_match(struct suppressions *suppressions, const struct diagnostic *diagnostic)
{
    if (suppressions->list->len == 0)
        return false;
    g_autofree char *stack = baseline_stack(diagnostic), *source = baseline_source(diagnostic);
    g_autofree char *folded = fold(stack);
    struct candidate_finding finding = {diagnostic, stack, source};
    bool is_hidden = hide(suppressions, "", &finding);
    return hide(suppressions, folded, &finding) || is_hidden;
}

GPtrArray *suppressions_unused(const struct suppressions *suppressions)
{
    GPtrArray *unused = g_ptr_array_new();
    for (guint i = 0; i < suppressions->list->len; i++) {
        struct suppression *suppression = &g_array_index(suppressions->list, struct suppression, i);
        if (g_hash_table_size(suppression->hidden) == 0)
            g_ptr_array_add(unused, suppression->described);
    }
    return unused;
}

static int compare_lines(const void *a, const void *b, void *unused)
{
    return strcmp(a, b);
}

/* Once a finding is hidden, its symptoms are findings of their own. */
static void count_lines(GTree *counts, const GPtrArray *diagnostics)
{
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        g_autofree char *stack = baseline_stack(diagnostic), *source = baseline_source(diagnostic);
        g_autofree char *valid = g_utf8_make_valid(stack, -1);
        g_autofree char *quoted = g_shell_quote(g_strdelimit(valid, "\r\n", '?'));
        char *line = g_strconcat(rules[diagnostic->rule].name, *stack ? " stack=" : "",
                                 *stack ? quoted : "", source ? " source=" : NULL, source, NULL);
        g_tree_insert(counts, line,
                      GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(counts, line)) + 1));
        count_lines(counts, diagnostic->symptoms);
    }
}

static gboolean append_line(void *line, void *count, void *text)
{
    g_string_append_printf(text, "%s limit=%u\n", (const char *)line, GPOINTER_TO_UINT(count));
    return false;
}

GString *suppressions_format(const GPtrArray *diagnostics)
{
    g_autoptr(GTree) counts = g_tree_new_full(compare_lines, NULL, g_free, NULL);
    count_lines(counts, diagnostics);
    GString *text = g_string_new(NULL);
    g_string_printf(text, FORMAT_NAME " %d\n", FORMAT_VERSION);
    g_tree_foreach(counts, append_line, text);
    return text;
}
