#include "checker/report/suppressions.h"
#include "checker/report/text.h"

#include <inttypes.h>

enum { HINTS_SHOWN = 5, LINES_OF_A_KIND = 10 };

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
    if (report->rank_counts)
        g_string_append_printf(text, " of %s", report->rank_counts);
    else if (report->ranks)
        g_string_append_printf(text, " of %d rank%s", report->ranks, plural(report->ranks));
    if (report->suppressed)
        g_string_append_printf(text, " (%" PRIu64 " suppressed)", report->suppressed);
    return g_string_free(text, false);
}

static char *describe_exhaustion(const struct report *report)
{
    bool is_clean = report_count(report, SEVERITY_ERROR) == 0 && report->suppressed == 0;
    if (report->has_merged)
        return g_strdup_printf(
            "%s: for this input and these ranks, %s matching, with equal states merged",
            report_is_proof(report) ? "proved"
            : is_clean              ? "no error found"
                                    : "explored",
            report_is_proof(report) ? "no error in any"
            : is_clean              ? "in any"
                                    : "every");
    g_autofree char *matchings = report->runs == 1
                                     ? g_strdup("the only matching")
                                     : g_strdup_printf("all %" PRIu64 " matchings", report->runs);
    if (report_is_proof(report))
        return g_strconcat("proved: for this input and these ranks, no error in ", matchings, NULL);
    if (is_clean)
        return g_strdup_printf("no error found: for this input and these ranks, in %" PRIu64
                               " matching%s",
                               report->runs, plural(report->runs));
    return g_strconcat("explored: for this input and these ranks, ", matchings, NULL);
}

static void add_lines(GPtrArray *lines, const char *kind, const GPtrArray *texts)
{
    for (guint i = 0; i < MIN(texts->len, LINES_OF_A_KIND); i++)
        g_ptr_array_add(lines, g_strconcat(kind, ": ", texts->pdata[i], NULL));
    if (texts->len > LINES_OF_A_KIND)
        g_ptr_array_add(lines, g_strdup_printf("%s: %u more, which --json lists", kind,
                                               texts->len - LINES_OF_A_KIND));
}

GPtrArray *text_remarks(const struct report *report)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    if (report->is_exhaustive && report_is_complete(report))
        g_ptr_array_add(lines, describe_exhaustion(report));
    if (report->ended_early && report_count(report, SEVERITY_ERROR) > 0)
        g_ptr_array_add(lines, g_strdup("the program did not reach its end, so later faults are "
                                        "still hidden"));
    for (guint i = 0; i < report->remarks->len; i++)
        g_ptr_array_add(lines, g_strdup(report->remarks->pdata[i]));
    g_autoptr(GPtrArray) gaps = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < report->gaps->len; i++)
        g_ptr_array_add(gaps, gap_describe(&g_array_index(report->gaps, struct gap, i)));
    add_lines(lines, "not covered", gaps);
    g_autoptr(GPtrArray) unused = suppressions_unused(report->suppressions);
    add_lines(lines, "unused suppression", unused);
    return lines;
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
    g_autoptr(GPtrArray) remarks = text_remarks(report);
    for (guint i = 0; i < remarks->len; i++) {
        page_print(page, STYLE_PLAIN, "  ");
        print_indented(page, remarks->pdata[i]);
    }
    if (status == EXIT_INCONCLUSIVE && report->checks->len > 0)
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
