#include "core/system/launch_line.h"

#include "core/common/base.h"

GStrv launch_line(char *const *launcher, int ranks, const char *const *command)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *number = g_strdup_printf("%d", ranks);
    const char *last = NULL;
    bool has_number = false;
    for (; *launcher; last = *launcher++) {
        g_autoptr(GString) word = g_string_new(*launcher);
        has_number |= g_string_replace(word, "{n}", number, 0) > 0;
        g_strv_builder_add(words, word->str);
    }
    if (last && !has_number) {
        if (!g_strv_contains(ARGUMENTS("-n", "-np"), last))
            g_strv_builder_add(words, "-n");
        g_strv_builder_add(words, number);
    }
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}
