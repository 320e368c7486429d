#include "checker/rules/explain.h"

#include "checker/rules/rule.h"

/* "MPI 5.0, section 3.2.3. The call raises MPI_ERR_TAG." The caller frees it. */
static char *describe_basis(const struct rule *rule)
{
    GString *text = g_string_new(NULL);
    if (rule->standard)
        g_string_append_printf(text, "MPI 5.0, %s%s. ",
                               g_ascii_isdigit(*rule->standard) ? "section " : "", rule->standard);
    if (rule->error)
        g_string_append_printf(text, "The call raises %s.", rule->error);
    return g_strchomp(g_string_free(text, false));
}

static void print_program(struct page *page, const char *text, enum style mark)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    page_end_line(page);
    for (char **line = lines; *line; line++) {
        bool marked = g_str_has_suffix(*line, " wrong") || g_str_has_suffix(*line, " right");
        page_line(page, marked ? mark : STYLE_PLAIN, "%s%s", **line ? "    " : "", *line);
    }
}

void explain_rule(struct page *page, const struct rule *rule)
{
    page_print(page, severity_style(rule->severity), "%s[%s]", severity_name(rule->severity),
               rule->name);
    page_line(page, STYLE_PLAIN, ", of class %s", rule->class);
    g_autofree char *basis = describe_basis(rule);
    if (*basis)
        page_line(page, STYLE_PLAIN, "%s", basis);
    page_end_line(page);
    page_paragraph(page, 0, rule->explanation);
    if (!rule->example.file)
        return;

    page_end_line(page);
    page_line(page, STYLE_BOLD, "Wrong, as `mpisim %s` shows:", rule->example.command);
    print_program(page, rule->example.wrong, STYLE_RED);
    page_line(page, STYLE_BOLD, "Right:");
    print_program(page, rule->example.right, STYLE_GREEN);
}

int explain_list(struct page *page, const char *word)
{
    int total = 0;
    for (const struct rule_class *class = rule_classes; class->name; class ++) {
        int listed = 0;
        for (const struct rule *rule = rules; rule < rules + RULE_COUNT; rule++) {
            if (!g_str_equal(rule->class, class->name) ||
                !(strcasestr(rule->name, word) || strcasestr(rule->class, word)))
                continue;
            if (listed++ == 0)
                page_line(page, STYLE_BOLD, "%s: %s", class->name, class->covers);
            page_print(page, severity_style(rule->severity), "  %-8s",
                       severity_name(rule->severity));
            page_line(page, STYLE_PLAIN, "%s", rule->name);
        }
        total += listed;
    }
    return total;
}

static void markdown_rule(struct page *page, const struct rule *rule)
{
    g_autofree char *basis = describe_basis(rule);
    g_string_append_printf(page->text, "\n### %s\n\n*%s.* %s%s", rule->name,
                           severity_name(rule->severity), basis, *basis ? " " : "");
    if (rule->example.file)
        g_string_append_printf(page->text, "[Example](../../tests/rules/%s).", rule->example.file);
    g_string_append(page->text, "\n\n");

    g_autoptr(GString) explanation = g_string_new(rule->explanation);
    g_string_replace(explanation, "*", "\\*", 0);
    g_string_replace(explanation, "<", "\\<", 0);
    page_paragraph(page, 0, explanation->str);
}

void explain_markdown(struct page *page)
{
    g_string_append(
        page->text,
        "# Rules\n\n"
        "This page is the output of `mpisim explain --markdown`. `mpisim explain RULE` shows one\n"
        "rule with a wrong and a right program.\n\n"
        "An *error* means that the program is erroneous, or fails under some behaviour that the\n"
        "standard allows. A *warning* is legal but harmful, or forbidden but accepted by every "
        "MPI.\nA *note* leaves the verdict clean.\n\n"
        "| class | covers |\n|---|---|\n");
    for (const struct rule_class *class = rule_classes; class->name; class ++)
        page_line(page, STYLE_PLAIN, "| [%s](#%s) | %s |", class->name, class->name, class->covers);

    for (const struct rule_class *class = rule_classes; class->name; class ++) {
        g_string_append_printf(page->text, "\n## %s\n", class->name);
        for (const struct rule *rule = rules; rule < rules + RULE_COUNT; rule++)
            if (g_str_equal(rule->class, class->name))
                markdown_rule(page, rule);
    }
}
