/* One fault in a routine with a hundred callers is a hundred findings. The text shows the first few
 * in full, and of the others only the callers. */
#include "checker/findings/lines.h"
#include "checker/report/text.h"

enum { SHOWN_IN_FULL = 3 };

struct repeats {
    const struct diagnostic *first;
    int count;
    GHashTable *stacks; /* of all of them, and each inner part of those */
    GPtrArray *callers; /* a frame for each that is not shown in full */
};

static void repeats_free(void *data)
{
    struct repeats *repeats = data;
    g_hash_table_unref(repeats->stacks);
    g_ptr_array_unref(repeats->callers);
    g_free(repeats);
}

/* The rule, the call itself and the headline without its numbers. */
static char *kind_of(const struct diagnostic *diagnostic)
{
    const struct span *span = diagnostic->spans->pdata[0];
    GString *kind = g_string_new(line_name(span->backtrace->frames));
    g_string_append_printf(kind, " %s ", rules[diagnostic->rule].name);
    for (const char *at = diagnostic->message; *at; at++)
        if (!g_ascii_isdigit(*at))
            g_string_append_c(kind, *at);
    return g_string_free(kind, false);
}

/* The innermost frame that sets the diagnostic apart from those before it; the user's if possible.
 */
static const struct frame *add_stacks(GHashTable *stacks, const struct diagnostic *diagnostic)
{
    const struct frame *new_frame = NULL;
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        const struct backtrace *backtrace = ((struct span *)diagnostic->spans->pdata[i])->backtrace;
        g_autoptr(GString) stack = g_string_new(NULL);
        for (int k = backtrace->nearest; k < backtrace->count; k++) {
            g_string_append_printf(stack, "<%s", line_name(&backtrace->frames[k]));
            if (g_hash_table_add(stacks, g_strdup(stack->str)) && !new_frame)
                new_frame = &backtrace->frames[k];
        }
    }
    return new_frame;
}

static struct repeats *repeats_of(GHashTable *kinds, const struct diagnostic *diagnostic)
{
    g_autofree char *kind = kind_of(diagnostic);
    struct repeats *repeats = g_hash_table_lookup(kinds, kind);
    if (!repeats) {
        repeats = g_new(struct repeats, 1);
        *repeats =
            (struct repeats){.first = diagnostic,
                             .stacks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .callers = g_ptr_array_new()};
        g_hash_table_insert(kinds, g_steal_pointer(&kind), repeats);
    }
    return repeats;
}

void text_diagnostics(struct page *page, const GPtrArray *diagnostics)
{
    g_autoptr(GHashTable) kinds =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, repeats_free);
    g_autoptr(GPtrArray) shortened = g_ptr_array_new();
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        const struct span *span = diagnostic->spans->len ? diagnostic->spans->pdata[0] : NULL;
        struct repeats *repeats =
            span && span->backtrace->count ? repeats_of(kinds, diagnostic) : NULL;
        const struct frame *caller = repeats ? add_stacks(repeats->stacks, diagnostic) : NULL;
        if (!caller || ++repeats->count <= SHOWN_IN_FULL) {
            text_diagnostic(page, diagnostic);
            page_end_line(page);
            continue;
        }
        if (repeats->callers->len == 0)
            g_ptr_array_add(shortened, repeats);
        g_ptr_array_add(repeats->callers, (void *)caller);
    }
    for (guint i = 0; i < shortened->len; i++) {
        const struct repeats *repeats = shortened->pdata[i];
        text_other_callers(page, repeats->first, repeats->callers);
        page_end_line(page);
    }
}
