#include "checker/report/text.h"

#include <inttypes.h>

enum { HINTS_SHOWN = 5 };

static void append_counts(GString *text, const struct report *report)
{
    int counts[SEVERITIES], left = 0;
    for (int severity = 0; severity < SEVERITIES; severity++) {
        counts[severity] = report_count(report, severity);
        left += severity != SEVERITY_ERROR && counts[severity] > 0;
    }
    g_string_append_printf(text, "%s error%s", counts[0] ? DECIMAL(counts[0]) : "no",
                           plural(counts[0]));
    for (int severity = SEVERITY_WARNING; severity < SEVERITIES; severity++)
        if (counts[severity])
            g_string_append_printf(text, "%s%d %s%s", --left ? ", " : " and ", counts[severity],
                                   severity_name(severity), plural(counts[severity]));
}

char *text_outcome(const struct report *report)
{
    GString *text = g_string_new(NULL);
    if (report_count(report, SEVERITY_ERROR) == 0 && !report_is_complete(report))
        g_string_append(text, "inconclusive: ");
    append_counts(text, report);
    g_string_append_printf(text, " in %" PRIu64 " %s%s", report->runs, report->unit,
                           plural(report->runs));
    if (report->ranks)
        g_string_append_printf(text, " of %d rank%s", report->ranks, plural(report->ranks));
    if (report->suppressed)
        g_string_append_printf(text, " (%" PRIu64 " suppressed)", report->suppressed);
    return g_string_free(text, false);
}

static void print_indented(struct page *page, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        page_line(page, STYLE_PLAIN, "%s%s", line == lines ? "" : "  ", *line);
}

static void print_checks(struct page *page, const GPtrArray *checks)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < checks->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)checks->pdata[i]);
    const char *lead = "  checked: ";
    page_print(page, STYLE_PLAIN, "%s", lead);
    page_paragraph(page, (int)strlen(lead), names->str);
}

static const char *schedule_of(const struct diagnostic *diagnostic)
{
    return diagnostic->schedule;
}

static const char *rule_name_of(const struct diagnostic *diagnostic)
{
    return rules[diagnostic->rule].name;
}

/* One line for each distinct operand that the diagnostics give. */
static void print_hints(struct page *page, const struct report *report, const char *hint,
                        const char *(*operand_of)(const struct diagnostic *diagnostic))
{
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < report->diagnostics->len && g_hash_table_size(shown) < HINTS_SHOWN; i++) {
        const char *operand = operand_of(report->diagnostics->pdata[i]);
        if (operand && g_hash_table_add(shown, (void *)operand)) {
            g_autofree char *word = text_shell_word(operand);
            page_line(page, STYLE_PLAIN, "  %s %s", hint, word);
        }
    }
}

static void print_outcome(struct page *page, const struct report *report)
{
    int status = report_exit_status(report);
    g_autofree char *outcome = text_outcome(report);
    page_print(page, STYLE_BOLD, "mpisim: ");
    page_line(page,
              status == EXIT_CLEAN      ? STYLE_GREEN
              : status == EXIT_FINDINGS ? STYLE_RED
                                        : STYLE_YELLOW,
              "%s", outcome);
    if (report->cut_short) {
        page_print(page, STYLE_PLAIN, "  cut short: ");
        print_indented(page, report->cut_short);
    }
    for (guint i = 0; i < report->remarks->len; i++) {
        page_print(page, STYLE_PLAIN, "  ");
        print_indented(page, report->remarks->pdata[i]);
    }
    if (status == EXIT_INCONCLUSIVE)
        print_checks(page, report->checks);
    print_hints(page, report, "see it happen:  mpisim replay", schedule_of);
    if (!report->options->no_fixes)
        print_hints(page, report, "read the rule:  mpisim explain", rule_name_of);
}

void text_failure(struct page *page, const char *reason)
{
    page_print(page, STYLE_BOLD, "mpisim: ");
    print_indented(page, reason);
}

void text_summary(struct page *page, const struct report *report)
{
    if (!report->failure || report->diagnostics->len)
        print_outcome(page, report);
    if (report->failure)
        text_failure(page, report->failure);
}
