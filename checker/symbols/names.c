#include "checker/symbols/names.h"

#include <glib.h>
#include <string.h>

/* The C++ runtime's demangler, whose header is not C. */
char *demangle(const char *name, char *buffer, size_t *bytes,
               int *status) __asm__("__cxa_demangle");

static void drop_parameters(char *name)
{
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

const char *name_of_symbol(const char *symbol)
{
    if (!symbol)
        return NULL;
    if (g_str_equal(symbol, "_QQmain")) /* flang's name for the main program */
        symbol = "main";
    if (*symbol == '.') /* an OpenMP region of clang 14, which does not say whose */
        return NULL;
    g_autofree char *plain = g_strndup(symbol, strcspn(symbol, ".@"));
    g_autofree char *demangled =
        g_str_has_prefix(plain, "_Z") ? demangle(plain, NULL, NULL, NULL) : NULL;
    if (demangled)
        drop_parameters(demangled);
    return g_intern_string(demangled ? demangled : plain);
}

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    char *replaced = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(text);
}

static char *shorten_cxx(const char *name)
{
    /* An operator's symbol is kept. Of the rest, whatever is in brackets goes. */
    g_autofree char *bare = replace(name,
                                    "(\\boperator(?:\\(\\)|\\[\\]|<=>|<<?=?|>>?=?|->\\*?))"
                                    "|\\(anonymous namespace\\)::|\\[abi:\\w+\\]"
                                    "| ?(<(?:[^<>]++|(?2))*+>)"
                                    "|(\\((?:[^()]++|(?3))*+\\))(?: const\\b)?",
                                    "\\1");
    return replace(bare, "^(?:(?!\\boperator\\b).)* ", "");
}

const char *name_shorten(const char *name)
{
    if (!name || (!strpbrk(name, ":<([") && !strstr(name, "_MOD_")) || *name == '<')
        return g_intern_string(name);
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    name = g_intern_string(name);
    if (!g_hash_table_contains(known, name)) {
        g_autofree char *brief = strpbrk(name, ":<([")
                                     ? shorten_cxx(name)
                                     : replace(name, "^__([a-z0-9_]+)_MOD_", "\\1::");
        g_hash_table_insert(known, (void *)name, (void *)g_intern_string(*brief ? brief : name));
    }
    return g_hash_table_lookup(known, name);
}
