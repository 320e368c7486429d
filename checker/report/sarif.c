/* SARIF 2.1.0, which code hosts show beside the source. */
#include "checker/report/baseline.h"
#include "checker/report/formats.h"
#include "checker/symbols/source.h"

/* GitHub refuses a file that has more. Escapes make a description a little longer. */
enum { DESCRIPTION_LIMIT = 960, LOCATION_LIMIT = 1000 };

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

/* GitHub wants all four bounds. These are the line's without its indentation. */
static json_t *region_to_json(int line, const char *text)
{
    g_autofree char *valid = g_strchomp(g_utf8_make_valid(text ? text : "", -1));
    int start = 1 + (int)strspn(valid, " \t"), end = 1 + (int)g_utf8_strlen(valid, -1);
    return json_pack("{s:i, s:i, s:i, s:i}", "startLine", line, "startColumn", start, "endLine",
                     line, "endColumn", MAX(end, start + 1));
}

static json_t *physical_location(const char *file, int line, const char *text)
{
    g_autofree char *path = g_uri_escape_string(file, "/", false);
    g_autofree char *uri = g_strconcat(g_path_is_absolute(path) ? "file://" : "", path, NULL);
    return json_pack("{s:{s:s}, s:o}", "artifactLocation", "uri", uri, "region",
                     region_to_json(line, text));
}

/* Code hosts refuse a location without a file, so the module or the program stands in. */
static json_t *frame_to_json(const struct report *report, const struct frame *frame)
{
    const char *program = report->program && *report->program ? *report->program : "mpisim";
    json_t *place = frame->line
                        ? physical_location(frame->file, frame->line, source_line(frame))
                        : physical_location(frame->module ? frame->module : program, 1, NULL);
    if (!frame->line && frame->offset)
        json_object_set_new(place, "address",
                            json_pack("{s:I}", "relativeAddress", (json_int_t)frame->offset));
    json_t *function = frame->function ? json_pack("[{s:o, s:s}]", "name",
                                                   json_text(frame->function), "kind", "function")
                                       : NULL;
    return json_pack("{s:o, s:o*}", "physicalLocation", place, "logicalLocations", function);
}

static json_t *describe_span(const struct span *span)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ranks_describe(span->ranks, text);
    if (span->label || *span->call)
        g_string_append_printf(text, ": %s", span->label ? span->label : span->call);
    return message_to_json(text->str);
}

static json_t *location_to_json(const struct report *report, const struct span *span)
{
    json_t *location = frame_to_json(report, span_frame(span));
    json_object_set_new(location, "message", describe_span(span));
    return location;
}

/* SARIF allows no two equal stacks, so each has its location's id. */
static json_t *stack_to_json(const struct report *report, const struct span *span, int id)
{
    json_t *frames = json_array();
    for (int i = 0; i < span->backtrace->count; i++) {
        const struct frame *frame = &span->backtrace->frames[i];
        json_array_append_new(frames,
                              json_pack("{s:o, s:o*}", "location", frame_to_json(report, frame),
                                        "module", json_text(frame->module)));
    }
    return json_pack("{s:o, s:o, s:{s:i}}", "message", describe_span(span), "frames", frames,
                     "properties", "locationId", id);
}

static json_t *code_flows(const struct report *report, const GPtrArray *steps)
{
    if (steps->len == 0)
        return NULL;
    json_t *locations = json_array();
    for (guint i = 0; i < MIN(steps->len, LOCATION_LIMIT); i++)
        json_array_append_new(
            locations, json_pack("{s:o}", "location", location_to_json(report, steps->pdata[i])));
    return json_pack("[{s:[{s:o}]}]", "threadFlows", "locations", locations);
}

/* Hosts tell results apart by their first line, which two callers of a wrapper share. Without
 * source, two findings can have one digest, and `counts` numbers them. */
static json_t *fingerprints(const struct diagnostic *diagnostic, GHashTable *counts)
{
    g_autofree char *stack = baseline_stack(diagnostic), *source = baseline_source(diagnostic);
    g_autofree char *name = g_strconcat(rules[diagnostic->rule].name, " ", stack, source, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, digest)) + 1;
    g_hash_table_insert(counts, g_strdup(digest), GUINT_TO_POINTER(count));
    return json_pack("{s:o}", "primaryLocationLineHash", json_sprintf("%s:%u", digest, count));
}

static json_t *result_to_json(const struct report *report, const struct diagnostic *diagnostic,
                              GHashTable *digests)
{
    json_t *locations = json_array(), *related = json_array(), *stacks = json_array();
    for (guint i = 0; i < MIN(diagnostic->spans->len, LOCATION_LIMIT); i++) {
        json_t *location = location_to_json(report, diagnostic->spans->pdata[i]);
        json_object_set_new(location, "id", json_integer(i));
        json_array_append_new(i == 0 ? locations : related, location);
        json_array_append_new(stacks, stack_to_json(report, diagnostic->spans->pdata[i], (int)i));
    }
    if (diagnostic->spans->len == 0)
        json_array_append_new(locations, frame_to_json(report, &(struct frame){0}));
    g_autoptr(GString) text = g_string_new(diagnostic->message);
    for (guint i = 0; i < diagnostic->notes->len; i++)
        g_string_append_printf(text, "\nnote: %s", (const char *)diagnostic->notes->pdata[i]);
    if (diagnostic->help)
        g_string_append_printf(text, "\nhelp: %s", diagnostic->help);

    const struct rule *rule = &rules[diagnostic->rule];
    return json_pack("{s:s, s:s, s:o, s:o, s:o, s:o, s:o*, s:o, s:I}", "ruleId", rule->name,
                     "level", severity_name(rule->severity), "message", message_to_json(text->str),
                     "locations", locations, "relatedLocations", related, "stacks", stacks,
                     "codeFlows", code_flows(report, diagnostic->steps), "partialFingerprints",
                     fingerprints(diagnostic, digests), "occurrenceCount",
                     (json_int_t)MAX(diagnostic->count, 1));
}

/* The explanation teaches the fix, so --no-fixes has only the name in its place. */
static json_t *rule_to_json(const struct rule *rule, bool explained)
{
    g_autofree char *title = g_strdelimit(g_strdup(rule->name), "-", ' ');
    title[0] = g_ascii_toupper(title[0]);
    const char *help = explained ? rule->explanation : title;
    g_autofree char *description = g_strndup(help, DESCRIPTION_LIMIT);
    return json_pack("{s:s, s:o, s:o, s:o, s:{s:s}, s:{s:[s]}}", "id", rule->name,
                     "shortDescription", message_to_json(title), "fullDescription",
                     message_to_json(description), "help", message_to_json(help),
                     "defaultConfiguration", "level", severity_name(rule->severity), "properties",
                     "tags", rule->class);
}

static const struct rule unmet_expectation = {
    .name = "expectation",
    .class = "scenario",
    .severity = SEVERITY_ERROR,
    .explanation = "The run did not end as the scenario's expect statements say that it must.",
};

/* The remarks say which expectation it was. */
static json_t *unmet_to_json(const struct report *report)
{
    g_autoptr(GString) text = g_string_new(EXPECTATION_UNMET_TEXT);
    for (guint i = 0; i < report->remarks->len; i++)
        g_string_append_printf(text, "\n%s", (const char *)report->remarks->pdata[i]);
    return json_pack("{s:s, s:s, s:o, s:[{s:o}]}", "ruleId", unmet_expectation.name, "level",
                     "error", "message", message_to_json(text->str), "locations",
                     "physicalLocation", physical_location(report->judge->path, 1, NULL));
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
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const struct diagnostic *diagnostic = report->diagnostics->pdata[i];
        json_array_append_new(results, result_to_json(report, diagnostic, digests));
        if (!used[diagnostic->rule])
            json_array_append_new(
                used_rules, rule_to_json(&rules[diagnostic->rule], !report->options->no_fixes));
        used[diagnostic->rule] = true;
    }
    if (report->expectation == EXPECTATION_UNMET) {
        json_array_append_new(results, unmet_to_json(report));
        json_array_append_new(used_rules, rule_to_json(&unmet_expectation, true));
    }
    json_t *driver = json_pack("{s:s, s:s, s:o}", "name", "mpisim", "version", MPISIM_VERSION,
                               "rules", used_rules);
    return format_json_value(json_pack(
        "{s:s, s:s, s:[{s:{s:o}, s:s, s:[o], s:o}]}", "$schema",
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
        "sarif-schema-2.1.0.json",
        "version", "2.1.0", "runs", "tool", "driver", driver, "columnKind", "unicodeCodePoints",
        "invocations", invocation_to_json(report), "results", results));
}
