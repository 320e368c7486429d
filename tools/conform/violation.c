#include "tools/conform/violation.h"

#include "checker/findings/findings.h"
#include "checker/text/terminal.h"
#include "core/system/files.h"

/* Lines that set what was seen against what is allowed. */
static GPtrArray *evidence(const struct litmus_test *litmus_test)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, g_strconcat("seen:    ", litmus_test->offending->text, NULL));
    for (guint i = 0; i < litmus_test->allowed->len; i++) {
        const struct outcome *allowed = litmus_test->allowed->pdata[i];
        g_ptr_array_add(lines, g_strconcat("allowed: ", allowed->text, NULL));
    }
    if (litmus_test->complaint)
        g_ptr_array_add(lines, g_strconcat("the launcher said: ", litmus_test->complaint, NULL));
    return lines;
}

struct diagnostic *violation_diagnose(const struct litmus_test *litmus_test)
{
    const struct litmus *litmus = litmus_test->litmus;
    const struct observation *parting =
        outcome_set_parting(litmus_test->allowed, litmus_test->offending);
    struct observation at = parting ? *parting : (struct observation){.line = 1};
    g_autofree char *place = g_strdup_printf("\n:%d %s\n", at.line, litmus->path);
    struct location location = {at.job, at.rank, site_intern(place, strlen(place))};
    struct diagnostic *diagnostic = finding_diagnose(
        FINDING(litmus->rule, &location, 1, .test = litmus->name, .behaviour = litmus_test->reason,
                .section = litmus->standard, .promise = litmus->promise));
    g_ptr_array_extend_and_steal(diagnostic->notes, evidence(litmus_test));
    return diagnostic;
}

static void append_comment(GString *text, const char *lead, const char *words)
{
    /* The last backslash would join the next line to the comment. */
    g_autofree char *line = g_strdelimit(text_printable(words), "\n", ' ');
    g_string_append_printf(text, "// %s%s%s\n", lead, line,
                           g_str_has_suffix(line, "\\") ? "." : "");
}

bool violation_write_program(const struct litmus_test *litmus_test, const struct library *library,
                             const char *path, GError **error)
{
    const struct litmus *litmus = litmus_test->litmus;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *compile = g_strjoin(" ", library->options->compiler, name, NULL);
    g_autofree char *launch =
        library_launch_line(library, litmus->ranks, "./a.out", litmus_test->seed);
    g_autoptr(GPtrArray) lines = evidence(litmus_test);

    g_autoptr(GString) text = g_string_new(NULL);
    append_comment(text, "This program ", litmus_test->reason);
    for (guint i = 0; i < lines->len; i++)
        append_comment(text, "  ", lines->pdata[i]);
    append_comment(text, "", "To see it happen:");
    append_comment(text, "  ", compile);
    append_comment(text, "  ", launch);
    g_string_append_c(text, '\n');
    return litmus_append_source(litmus, text, error) &&
           file_write(path, text->str, text->len, error);
}
