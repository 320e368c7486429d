#include "checker/findings/callers.h"

/* A wrapper's first use may be its last in the run, so some callers are shown in any case. */
enum { FIRST_CALLERS = 3, MOST_CALLERS = 8 };

static bool is_same_line(const struct frame *a, const struct frame *b)
{
    return a->line == b->line &&
           (a->line ? a->path == b->path : a->module == b->module && a->offset == b->offset);
}

static void show_where_they_part(struct backtrace *own, const struct backtrace *other)
{
    int i = own->nearest, k = other->nearest;
    while (i < own->count && k < other->count && is_same_line(&own->frames[i], &other->frames[k]))
        i++, k++;
    if (i > own->nearest && i < own->count && k < other->count)
        own->frames[i].is_shown = true;
}

/* Of a stack that has lines of the user's own, those inside libraries and runtimes are left out. */
static void settle_callers(struct backtrace *backtrace)
{
    bool has_own = !backtrace_frame(backtrace)->third_party, was_in_library = true;
    int shown = 0;
    for (int i = backtrace->nearest + 1; i < backtrace->count; i++) {
        struct frame *frame = &backtrace->frames[i];
        bool enters_library =
            was_in_library && frame_is_in_library(frame - 1) && !frame_is_in_library(frame);
        was_in_library &= !enters_library;
        frame->is_shown =
            !(has_own && frame->third_party) && !frame_is_in_openmp(frame) &&
            (enters_library || shown < FIRST_CALLERS || (frame->is_shown && shown < MOST_CALLERS));
        shown += frame->is_shown;
    }
}

static void choose_for(struct span *span, GHashTable *sites)
{
    struct backtrace *backtrace = span->backtrace;
    if (backtrace->count - backtrace->nearest - 1 > FIRST_CALLERS) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, sites);
        for (void *site; g_hash_table_iter_next(&each, &site, NULL);)
            if (((const struct site *)site)->call == span->call)
                show_where_they_part(backtrace, symbols_backtrace(site));
    }
    settle_callers(backtrace);
}

void callers_choose(GPtrArray *diagnostics, GHashTable *sites)
{
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        for (guint k = 0; k < diagnostic->spans->len; k++)
            choose_for(diagnostic->spans->pdata[k], sites);
    }
}

static int next_shown(const struct backtrace *backtrace, int after)
{
    while (++after < backtrace->count && !backtrace->frames[after].is_shown)
        continue;
    return after;
}

bool callers_are_same(const struct backtrace *a, const struct backtrace *b)
{
    int i = next_shown(a, a->nearest), k = next_shown(b, b->nearest);
    while (i < a->count && k < b->count && is_same_line(&a->frames[i], &b->frames[k])) {
        i = next_shown(a, i);
        k = next_shown(b, k);
    }
    return i >= a->count && k >= b->count;
}
