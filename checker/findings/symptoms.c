#include "checker/findings/symptoms.h"

#include "checker/findings/help.h"
#include "checker/findings/lines.h"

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

/* Whether a span of each, among those that `counts`, has the same call stack. */
static bool share_span(const struct diagnostic *a, const struct diagnostic *b,
                       bool (*counts)(const struct span *span))
{
    for (guint i = 0; i < a->spans->len; i++) {
        const struct span *own = a->spans->pdata[i];
        for (guint k = 0; counts(own) && k < b->spans->len; k++) {
            const struct span *other = b->spans->pdata[k];
            if (counts(other) && stack_name(own->backtrace) == stack_name(other->backtrace))
                return true;
        }
    }
    return false;
}

static bool is_parting(const struct span *span)
{
    return span->is_parting;
}

static bool is_call(const struct span *span)
{
    return *span->call;
}

/* Python frees a buffer because the request that held it was dropped: that is one mistake. */
static bool dropped_request(const struct diagnostic *cause, const struct diagnostic *later)
{
    return is_of_class(cause, ARGUMENTS("buffer")) && diagnostic_language(cause) == HELP_PYTHON &&
           (later->rule == RULE_ID_REQUEST_NOT_COMPLETED || later->rule == RULE_ID_BUFFER_FREED) &&
           share_span(cause, later, is_call);
}

static const char *main_call(const struct diagnostic *diagnostic)
{
    return diagnostic->spans->len ? ((const struct span *)diagnostic->spans->pdata[0])->call : "";
}

static bool has_call(const struct diagnostic *diagnostic, const char *call)
{
    for (guint i = 0; *call && i < diagnostic->spans->len; i++)
        if (((const struct span *)diagnostic->spans->pdata[i])->call == call)
            return true;
    return false;
}

/* A call that is refused for its arguments is missing for the other ranks. */
static bool may_leave_alone(const struct diagnostic *cause, const struct diagnostic *later)
{
    if (!is_of_class(cause, ARGUMENTS("argument", "handle")) ||
        !ranks_meet(cause->ranks, later->ranks))
        return false;
    if (later->rule == RULE_ID_MESSAGE_NEVER_RECEIVED)
        return strcasestr(main_call(cause), "recv");
    return (later->rule == RULE_ID_COLLECTIVE_NOT_ENTERED ||
            later->rule == RULE_ID_COLLECTIVE_MISMATCH) &&
           has_call(later, main_call(cause));
}

static bool may_lead_to(const struct diagnostic *cause, const struct diagnostic *later)
{
    if (is_of_class(later, ARGUMENTS("crash")))
        return may_crash(cause, later->ranks);
    if (share_span(cause, later, is_parting) || dropped_request(cause, later) ||
        (cause->rule == RULE_ID_COLLECTIVE_NOT_ENTERED && later->rule == RULE_ID_DEADLOCK))
        return true;
    if (!rules[cause->rule].error || cause->rule == later->rule)
        return false;
    return later->rule == RULE_ID_DEADLOCK || may_leave_alone(cause, later) ||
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
