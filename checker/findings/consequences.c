#include "checker/findings/consequences.h"

#include "checker/findings/diagnostic.h"
#include "checker/findings/lines.h"

/* The diagnostics that are left. The lines list their slots, which are NULL once dropped. */
struct survivors {
    int counts[RULE_COUNT];
    struct lines all, primary;
};

static bool lists(const enum rule_id *list, enum rule_id rule)
{
    while (*list != RULE_COUNT && *list != rule)
        list++;
    return *list == rule;
}

/* Interpreters turn the error that a call returns into an exception. */
static bool raises(enum rule_id cause, enum rule_id consequence)
{
    return consequence == RULE_ID_SCRIPT_FAILED && rule_error_class(cause) != 0;
}

/* One line of a script can stand for many calls in a library, each with buffers of its own. */
static bool may_be_same_operation(const struct diagnostic *cause,
                                  const struct diagnostic *consequence)
{
    if (cause->rule != RULE_ID_BUFFER_FREED || consequence->rule != RULE_ID_BUFFER_CHANGED)
        return true;
    for (guint i = 0; i < cause->spans->len; i++) {
        const char *call = ((const struct span *)cause->spans->pdata[i])->call;
        for (guint k = 0; *call && k < consequence->spans->len; k++)
            if (((const struct span *)consequence->spans->pdata[k])->call == call)
                return true;
    }
    return false;
}

/* The line must be the fault itself for at least one of the two. */
static bool shares_a_line(const struct survivors *survivors, enum rule_id cause,
                          const struct diagnostic *consequence)
{
    for (guint i = 0; i < consequence->spans->len; i++) {
        const struct span *span = consequence->spans->pdata[i];
        const GPtrArray *slots = lines_find(span->primary ? &survivors->all : &survivors->primary,
                                            cause, line_name(span_frame(span)));
        for (guint k = 0; slots && k < slots->len; k++) {
            const struct diagnostic *found = *(void **)slots->pdata[k];
            if (found && may_be_same_operation(found, consequence))
                return true;
        }
    }
    return false;
}

/* Nothing hides what is graver than itself. */
static bool is_superseded(const struct survivors *survivors, const struct diagnostic *diagnostic)
{
    enum rule_id rule = diagnostic->rule;
    for (enum rule_id cause = 0; cause < RULE_COUNT; cause++) {
        if (survivors->counts[cause] == 0 || rules[cause].severity > rules[rule].severity)
            continue;
        if (lists(rules[cause].supersedes, rule) ||
            ((lists(rules[cause].supersedes_here, rule) || raises(cause, rule)) &&
             shares_a_line(survivors, cause, diagnostic)))
            return true;
    }
    return false;
}

static void add_survivor(struct survivors *survivors, void **slot)
{
    const struct diagnostic *diagnostic = *slot;
    survivors->counts[diagnostic->rule]++;
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        const struct span *span = diagnostic->spans->pdata[i];
        const char *line = line_name(span_frame(span));
        lines_add(&survivors->all, diagnostic->rule, line, (void *)slot);
        if (span->primary)
            lines_add(&survivors->primary, diagnostic->rule, line, (void *)slot);
    }
}

void consequences_drop(GPtrArray *diagnostics)
{
    struct survivors survivors = {0};
    for (guint i = 0; i < diagnostics->len; i++)
        add_survivor(&survivors, &diagnostics->pdata[i]);
    for (guint i = diagnostics->len; i-- > 0;) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        if (!is_superseded(&survivors, diagnostic))
            continue;
        survivors.counts[diagnostic->rule]--;
        diagnostic_free(g_steal_pointer(&diagnostics->pdata[i]));
    }
    lines_clear(&survivors.all);
    lines_clear(&survivors.primary);

    guint kept = 0;
    for (guint i = 0; i < diagnostics->len; i++) {
        void *diagnostic = g_steal_pointer(&diagnostics->pdata[i]);
        if (diagnostic)
            diagnostics->pdata[kept++] = diagnostic;
    }
    g_ptr_array_set_size(diagnostics, (gint)kept);
}
