#include "checker/findings/help.h"

/* Without debug information, gfortran's names still give it away. */
static bool has_fortran_name(const struct frame *frame)
{
    return !frame->path && frame->function &&
           g_regex_match_simple("^(MAIN__|[a-z]\\w*_|__\\w+_MOD_\\w+)$", frame->function,
                                G_REGEX_RAW, 0);
}

static enum help_case language_of(const struct frame *frame)
{
    if (frame_is_fortran(frame) || has_fortran_name(frame))
        return HELP_FORTRAN;
    if (frame->module || !frame->path)
        return HELP_CASES;
    return g_str_has_suffix(frame->path, ".lua") ? HELP_LUA : HELP_PYTHON;
}

/* The code that calls MPI owns the buffers and requests, whatever language calls that code. */
enum help_case diagnostic_language(const struct diagnostic *diagnostic)
{
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        const struct span *span = diagnostic->spans->pdata[i];
        if (*span->call && span->backtrace->count > 0)
            return language_of(span->backtrace->frames);
    }
    return diagnostic->spans->len ? language_of(span_frame(diagnostic->spans->pdata[0]))
                                  : HELP_CASES;
}

static enum help_case case_of(const struct subject *subject)
{
    if (subject->role == ROLE_WINDOW || subject->role == ROLE_FILE)
        return subject->role == ROLE_WINDOW ? HELP_WINDOW : HELP_FILE;
    return subject->has_object && subject->direction == DIRECTION_NONE ? HELP_COLLECTIVE
                                                                       : HELP_CASES;
}

const char *help_choose(const struct diagnostic *diagnostic, const struct subject *subject)
{
    const struct rule *rule = &rules[diagnostic->rule];
    enum help_case cases[] = {case_of(subject), diagnostic_language(diagnostic)};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (cases[i] != HELP_CASES && rule->help_for[cases[i]])
            return rule->help_for[cases[i]];
    return rule->help;
}
