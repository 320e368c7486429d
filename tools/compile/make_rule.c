#include "tools/compile/make_rule.h"

#include <stdbool.h>

/* NULL at the end of the text. */
static char *take_name(const char **text)
{
    GString *name = g_string_new(NULL);
    const char *at = *text;
    while (g_ascii_isspace(*at) || g_str_has_prefix(at, "\\\n"))
        at++;
    for (; *at && !g_ascii_isspace(*at); at++) {
        if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$'))
            at++;
        g_string_append_c(name, *at);
    }
    *text = at;
    return g_string_free(name, name->len == 0);
}

GStrv make_rule_prerequisites(const char *text)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    bool past_targets = false;
    for (char *name; (name = take_name(&text)); g_free(name)) {
        if (past_targets)
            g_strv_builder_add(names, name);
        past_targets = past_targets || g_str_has_suffix(name, ":");
    }
    return g_strv_builder_end(names);
}
