#include "checker/findings/symptoms.h"

static bool is_crash(enum rule_id rule)
{
    return g_str_equal(rules[rule].class, "crash");
}

static bool may_lead_to(enum rule_id cause, enum rule_id symptom)
{
    if (rules[cause].severity != SEVERITY_ERROR || is_crash(cause) || cause == symptom)
        return false;
    bool call_failed = rules[cause].error;
    return is_crash(symptom) ||
           (call_failed && (symptom == RULE_DEADLOCK || symptom == RULE_NULL_HANDLE));
}

bool symptom_absorb(struct diagnostic *cause, const struct diagnostic *later)
{
    if (!may_lead_to(cause->rule, later->rule))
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
