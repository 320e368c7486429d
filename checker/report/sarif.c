/* SARIF 2.1.0, which code hosts show beside the source. */
#include "checker/report/formats.h"

/* Brackets would make a link, and braces a placeholder (SARIF 3.11.5 and 3.11.6). */
static json_t *message_to_json(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (strchr("[]\\", *at))
            g_string_append_c(escaped, '\\');
        if (strchr("{}", *at))
            g_string_append_c(escaped, *at);
        g_string_append_c(escaped, *at);
    }
    return json_pack("{s:o}", "text", json_text(escaped->str));
}

static json_t *physical_location(const struct frame *frame)
{
    if (!frame->line)
        return NULL;
    g_autofree char *path = g_uri_escape_string(frame->file, "/", false);
    g_autofree char *uri = g_strconcat(g_path_is_absolute(path) ? "file://" : "", path, NULL);
    return json_pack("{s:{s:s}, s:{s:i}}", "artifactLocation", "uri", uri, "region", "startLine",
                     frame->line);
}

static json_t *location_to_json(const struct span *span)
{
    const struct frame *frame = span_frame(span);
    g_autoptr(GString) text = g_string_new(NULL);
    ranks_describe(span->ranks, text);
    if (span->label || *span->call)
        g_string_append_printf(text, ": %s", span->label ? span->label : span->call);
    json_t *function = frame->function ? json_pack("[{s:o, s:s}]", "name",
                                                   json_text(frame->function), "kind", "function")
                                       : NULL;
    return json_pack("{s:o*, s:o*, s:o}", "physicalLocation", physical_location(frame),
                     "logicalLocations", function, "message", message_to_json(text->str));
}

static json_t *code_flows(const GPtrArray *steps)
{
    if (steps->len == 0)
        return NULL;
    json_t *locations = json_array();
    for (guint i = 0; i < steps->len; i++)
        json_array_append_new(locations,
                              json_pack("{s:o}", "location", location_to_json(steps->pdata[i])));
    return json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", locations);
}

static json_t *result_to_json(const struct diagnostic *diagnostic)
{
    json_t *locations = json_array(), *related = json_array();
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        json_t *location = location_to_json(diagnostic->spans->pdata[i]);
        json_object_set_new(location, "id", json_integer(i));
        json_array_append_new(i == 0 ? locations : related, location);
    }
    g_autoptr(GString) text = g_string_new(diagnostic->message);
    for (guint i = 0; i < diagnostic->notes->len; i++)
        g_string_append_printf(text, "\nnote: %s", (const char *)diagnostic->notes->pdata[i]);
    if (diagnostic->help)
        g_string_append_printf(text, "\nhelp: %s", diagnostic->help);

    const struct rule *rule = &rules[diagnostic->rule];
    return json_pack("{s:s, s:s, s:o, s:o, s:o, s:o*, s:I}", "ruleId", rule->name, "level",
                     severity_name(rule->severity), "message", message_to_json(text->str),
                     "locations", locations, "relatedLocations", related, "codeFlows",
                     code_flows(diagnostic->steps), "occurrenceCount",
                     (json_int_t)MAX(diagnostic->count, 1));
}

/* The explanation teaches the fix, so --no-fixes leaves it out. */
static json_t *rule_to_json(const struct rule *rule, bool explained)
{
    return json_pack("{s:s, s:o*, s:{s:s}, s:{s:[s]}}", "id", rule->name, "fullDescription",
                     explained ? message_to_json(rule->explanation) : NULL, "defaultConfiguration",
                     "level", severity_name(rule->severity), "properties", "tags", rule->class);
}

/* The remarks say which expectation it was. */
static json_t *unmet_to_json(const struct report *report)
{
    g_autoptr(GString) text = g_string_new(EXPECTATION_UNMET_TEXT);
    for (guint i = 0; i < report->remarks->len; i++)
        g_string_append_printf(text, "\n%s", (const char *)report->remarks->pdata[i]);
    json_t *place = physical_location(&(struct frame){.file = report->judge->path, .line = 1});
    return json_pack("{s:s, s:s, s:o, s:[{s:o}]}", "ruleId", "expectation", "level", "error",
                     "message", message_to_json(text->str), "locations", "physicalLocation", place);
}

static json_t *invocation_to_json(const struct report *report)
{
    const char *reason = report->failure ? report->failure : report->cut_short;
    json_t *notifications =
        reason ? json_pack("[{s:s, s:o}]", "level", "error", "message", message_to_json(reason))
               : json_array();
    for (guint i = 0; i < report->gaps->len; i++) {
        g_autofree char *gap = gap_describe(&g_array_index(report->gaps, struct gap, i));
        g_autofree char *text = g_strconcat("not covered: ", gap, NULL);
        json_array_append_new(notifications, json_pack("{s:s, s:o}", "level", "warning", "message",
                                                       message_to_json(text)));
    }
    return json_pack("{s:b, s:i, s:o}", "executionSuccessful", report_is_complete(report),
                     "exitCode", report_exit_status(report), "toolExecutionNotifications",
                     notifications);
}

GString *format_sarif(const struct report *report)
{
    json_t *results = json_array(), *used_rules = json_array();
    bool used[RULE_COUNT] = {false};
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        json_array_append_new(results, result_to_json(diagnostic));
        if (!used[diagnostic->rule])
            json_array_append_new(
                used_rules, rule_to_json(&rules[diagnostic->rule], !report->options->no_fixes));
        used[diagnostic->rule] = true;
    }
    if (report->expectation == EXPECTATION_UNMET)
        json_array_append_new(results, unmet_to_json(report));
    json_t *driver = json_pack("{s:s, s:s, s:o}", "name", "mpisim", "version", MPISIM_VERSION,
                               "rules", used_rules);
    return format_json_value(
        json_pack("{s:s, s:s, s:[{s:{s:o}, s:[o], s:o}]}", "$schema",
                  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                  "sarif-schema-2.1.0.json",
                  "version", "2.1.0", "runs", "tool", "driver", driver, "invocations",
                  invocation_to_json(report), "results", results));
}
