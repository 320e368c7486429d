/* JUnit XML: one test case for the verdict, one for each finding, and the report's own. */
#include "checker/report/formats.h"
#include "checker/report/text.h"

#include <libxml/tree.h>

static void set_attribute(xmlNode *node, const char *name, const char *value)
{
    /* XML has no way to write most control characters. */
    g_autofree char *printable = text_printable(value);
    xmlSetProp(node, BAD_CAST name, BAD_CAST printable);
}

static xmlNode *add_element(xmlNode *parent, const char *name, const char *text)
{
    return xmlNewTextChild(parent, NULL, BAD_CAST name, BAD_CAST text);
}

static const char *program_name(const struct report *report)
{
    return report->program && report->program[0] ? report->program[0] : report->command;
}

static xmlNode *add_case(xmlNode *suite, const struct report *report, const char *name)
{
    xmlNode *test = add_element(suite, "testcase", NULL);
    set_attribute(test, "name", name);
    set_attribute(test, "classname", program_name(report));
    set_attribute(test, "time", "0");
    return test;
}

static void add_problem(xmlNode *test, const char *element, const char *type, const char *message,
                        const char *text)
{
    xmlNode *problem = add_element(test, element, text);
    set_attribute(problem, "type", type);
    set_attribute(problem, "message", message);
}

/* Returns whether the case fails. */
static bool add_finding(xmlNode *suite, const struct report *report,
                        const struct diagnostic *diagnostic)
{
    const struct rule *rule = &rules[diagnostic->rule];
    g_autofree char *text = text_plain_diagnostic(diagnostic);
    xmlNode *test = add_case(suite, report, diagnostic->identity);
    bool fails = !report->expectation && report_fails_on(report, rule->severity);
    if (fails)
        add_problem(test, "failure", rule->name, diagnostic->message, text);
    else
        add_element(test, "system-out", text);
    return fails;
}

/* Returns whether the case is skipped. */
static bool add_own_case(xmlNode *suite, const struct report *report, const struct report_case *own)
{
    xmlNode *test = add_case(suite, report, own->name);
    if (own->skipped)
        set_attribute(add_element(test, "skipped", NULL), "message", own->skipped);
    return own->skipped != NULL;
}

static void add_suite(xmlNode *root, const struct report *report)
{
    xmlNode *suite = add_element(root, "testsuite", NULL);
    g_autofree char *name = g_strjoin(" ", "mpisim", report->command, NULL);
    xmlNode *whole = add_case(suite, report, name);
    bool complete = report_is_complete(report);
    if (!complete)
        add_problem(whole, "error", "inconclusive",
                    report->failure ? report->failure : report->cut_short, NULL);
    g_autofree char *outcome = text_outcome(report);
    /* As for the exit status, a scenario's expectation decides in place of the findings. */
    int failures = report->expectation == EXPECTATION_UNMET;
    if (failures)
        add_problem(whole, "failure", "expectation", EXPECTATION_UNMET_TEXT, NULL);
    g_autoptr(GString) summary = g_string_new(outcome);
    g_autoptr(GPtrArray) remarks = text_remarks(report);
    for (guint i = 0; i < remarks->len; i++)
        g_string_append_printf(summary, "\n%s", (const char *)remarks->pdata[i]);
    add_element(whole, "system-out", summary->str);

    for (guint i = 0; i < report->diagnostics->len; i++)
        failures += add_finding(suite, report, report->diagnostics->pdata[i]);

    int skipped = 0;
    for (guint i = 0; i < report->cases->len; i++)
        skipped +=
            add_own_case(suite, report, &g_array_index(report->cases, struct report_case, i));

    set_attribute(suite, "name", program_name(report));
    set_attribute(suite, "tests", DECIMAL(report->diagnostics->len + report->cases->len + 1));
    set_attribute(suite, "failures", DECIMAL(failures));
    set_attribute(suite, "errors", DECIMAL(!complete));
    set_attribute(suite, "skipped", DECIMAL(skipped));
    set_attribute(suite, "time", "0");
}

GString *format_junit(const struct report *report)
{
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewNode(NULL, BAD_CAST "testsuites");
    xmlDocSetRootElement(document, root);
    add_suite(root, report);

    xmlChar *xml;
    int bytes;
    xmlDocDumpFormatMemoryEnc(document, &xml, &bytes, "UTF-8", true);
    GString *text = g_string_new_len((const char *)xml, bytes);
    xmlFree(xml);
    xmlFreeDoc(document);
    return text;
}
