#include "checker/findings/symptoms.h"

static const char *const constructors[] = {
#include "checker/constructors.h"
    NULL};

static bool is_of_class(const struct diagnostic *diagnostic, const char *const *classes)
{
    return g_strv_contains(classes, rules[diagnostic->rule].class);
}

/* Wrong data can reach any rank. Other errors mislead only their own, and some mislead nobody. */
static bool may_crash(const struct diagnostic *cause, const GArray *ranks)
{
    if (is_of_class(cause, ARGUMENTS("buffer", "type", "collective", "rma", "io")))
        return true;
    return !is_of_class(cause, ARGUMENTS("leak", "unmatched", "deadlock", "crash")) &&
           ranks_meet(cause->ranks, ranks);
}

static bool may_leave_null(const struct diagnostic *cause, const GArray *ranks)
{
    for (guint i = 0; i < cause->spans->len; i++) {
        const struct span *span = cause->spans->pdata[i];
        if (span->primary && g_strv_contains(constructors, span->call) &&
            ranks_meet(span->ranks, ranks))
            return true;
    }
    return false;
}

static bool may_lead_to(const struct diagnostic *cause, const struct diagnostic *later)
{
    if (is_of_class(later, ARGUMENTS("crash")))
        return may_crash(cause, later->ranks);
    if (!rules[cause->rule].error || cause->rule == later->rule)
        return false;
    return later->rule == RULE_ID_DEADLOCK ||
           (later->rule == RULE_ID_NULL_HANDLE && may_leave_null(cause, later->ranks));
}

bool symptom_absorb(struct diagnostic *cause, const struct diagnostic *later)
{
    if (!may_lead_to(cause, later))
        return false;
    GString *note = g_string_new("later, perhaps as a result: ");
    g_string_append(note, later->message);
    const struct frame *frame = later->spans->len ? span_frame(later->spans->pdata[0]) : NULL;
    if (frame && frame->line) {
        g_autofree char *place = frame_describe(frame);
        g_string_append_printf(note, " (%s)", place);
    }
    g_ptr_array_add(cause->notes, g_string_free(note, false));
    return true;
}
