#include "checker/buffers/polls.h"

#include "checker/symbols/source.h"

enum { FOLLOWING_LINES = 3 };
enum load_context { LOAD_PLAIN = 1, LOAD_BEFORE_TEST, LOAD_IN_CONDITION };

static bool line_matches(const struct frame *frame, int distance, const char *pattern)
{
    const char *line =
        source_line(&(struct frame){.path = frame->path, .line = frame->line + distance});
    return line && g_regex_match_simple(pattern, line, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static enum load_context context_of(const struct site *site)
{
    const struct frame *frame = symbols_frame(site);
    if (!source_line(frame) || line_matches(frame, 0, "\\bwhile\\s*\\(|\\bfor\\s*\\(\\s*;"))
        return LOAD_IN_CONDITION;
    /* The value is tested a little later, or by the caller. */
    for (int distance = 0; distance <= FOLLOWING_LINES; distance++)
        if (line_matches(frame, distance,
                         "}\\s*while\\b|\\b(break|continue|cycle|go ?to|end function)\\b|"
                         "\\bexit\\b(?!\\s*\\()|\\breturn\\s+[^\\s\\d]"))
            return LOAD_BEFORE_TEST;
    /* It is the body of a loop whose condition has no load of its own. */
    for (int distance = 1; distance < FOLLOWING_LINES; distance++)
        if (line_matches(frame, -distance, "\\bwhile\\s*\\((?!.*[<>])"))
            return LOAD_BEFORE_TEST;
    return LOAD_PLAIN;
}

bool load_may_poll(const struct site *site, bool is_small)
{
    static GHashTable *contexts;
    if (!contexts)
        contexts = g_hash_table_new(NULL, NULL);
    enum load_context context = GPOINTER_TO_UINT(g_hash_table_lookup(contexts, site));
    if (!context) {
        context = context_of(site);
        g_hash_table_insert(contexts, (void *)site, GUINT_TO_POINTER(context));
    }
    return context == LOAD_IN_CONDITION || (context == LOAD_BEFORE_TEST && is_small);
}
