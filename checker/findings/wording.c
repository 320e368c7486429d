#include "checker/findings/wording.h"

#include "core/wire/unset.h"

#include <string.h>

/* A number that is only a little below 0 is more likely a miscount. */
static void append_unwrapped(GString *text, const char *number)
{
    gint64 value;
    if (g_ascii_string_to_signed(number, 10, INT32_MIN, -(1 << 20), &value, NULL) &&
        !unset_is_near(value))
        g_string_append(text, DECIMAL((uint32_t)value));
}

static void append_value(GString *text, const char *name, const struct wording *wording)
{
    if (strcmp(name, "ranks") == 0) {
        ranks_describe(wording->ranks, text);
    } else if (strcmp(name, "count") == 0) {
        g_string_append(text, DECIMAL((int64_t)wording->count));
    } else if (strcmp(name, "functions") == 0) {
        g_string_append(text, wording->functions ? wording->functions : "");
    } else if (strcmp(name, "object") == 0) {
        g_string_append(text, wording->object);
    } else if (g_str_has_suffix(name, "call")) {
        const char *call = strcmp(name, "call") == 0 ? wording->call : wording->own_call;
        g_string_append(text, call && *call ? call : "the program");
    } else {
        guint64 position = g_ascii_strtoull(name, NULL, 10);
        if (position < 1 || position > g_strv_length((char **)wording->arguments))
            return;
        if (g_str_has_suffix(name, "^"))
            append_unwrapped(text, wording->arguments[position - 1]);
        else
            g_string_append(text, wording->arguments[position - 1]);
    }
}

/* Returns false if the placeholder has no value. */
static bool append_placeholder(GString *text, const char *placeholder,
                               const struct wording *wording)
{
    g_auto(GStrv) parts = g_strsplit_set(placeholder, "|?", 3);
    g_autoptr(GString) value = g_string_new(NULL);
    append_value(value, parts[0], wording);
    if (parts[1] && !parts[2]) {
        if (value->len > 0)
            g_string_append_printf(text, "%s%s", parts[1], value->str);
        return true;
    }
    if (parts[1]) {
        bool one = strcmp(parts[0], "ranks") == 0 ? wording->ranks->len == 1
                                                  : strcmp(value->str, "1") == 0;
        g_string_append(text, parts[one ? 1 : 2]);
    } else {
        g_string_append(text, value->str);
    }
    return value->len > 0;
}

static char *fill(const char *pattern, const struct wording *wording, bool *complete)
{
    GString *text = g_string_new(NULL);
    *complete = true;
    for (const char *open, *close; (open = strchr(pattern, '{')) && (close = strchr(open, '}'));
         pattern = close + 1) {
        g_string_append_len(text, pattern, open - pattern);
        g_autofree char *placeholder = g_strndup(open + 1, close - open - 1);
        *complete &= append_placeholder(text, placeholder, wording);
    }
    return g_string_free(g_string_append(text, pattern), false);
}

char *wording_fill(const char *pattern, const struct wording *wording)
{
    bool complete;
    return fill(pattern, wording, &complete);
}

char *wording_fill_optional(const char *pattern, const struct wording *wording)
{
    bool complete = false;
    g_autofree char *text = pattern ? fill(pattern, wording, &complete) : NULL;
    return complete ? g_steal_pointer(&text) : NULL;
}
