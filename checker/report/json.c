#include "checker/report/formats.h"
#include "checker/report/suppressions.h"
#include "checker/report/text.h"

json_t *report_to_json(const struct report *report)
{
    json_t *findings = json_array();
    for (guint i = 0; i < report->diagnostics->len; i++)
        json_array_append_new(findings, diagnostic_to_json(report->diagnostics->pdata[i]));

    g_autoptr(GPtrArray) remarks = text_remarks(report);
    g_autoptr(GPtrArray) unused = suppressions_unused(report->suppressions);
    const struct {
        const char *name;
        json_t *value; /* NULL leaves the member out */
    } members[] = {
        {"format", json_string("mpisim-report")},
        {"version", json_integer(REPORT_JSON_VERSION)},
        {"command", json_string(report->command)},
        {"program", json_texts((void **)report->program,
                               report->program ? g_strv_length(report->program) : 0)},
        {"ranks", json_integer(report->ranks)},
        {"verdict", json_string(report_verdict(report))},
        {"exit_status", json_integer(report_exit_status(report))},
        {"complete", json_boolean(report_is_complete(report))},
        {"proved", json_boolean(report_is_proof(report))},
        {"gaps", gaps_to_json(report->gaps)},
        {"ended_early", json_boolean(report->ended_early)},
        {"cut_short", json_text(report->cut_short)},
        {"failure", json_text(report->failure)},
        {"runs", json_integer((json_int_t)report->runs)},
        {"virtual_time", json_real((double)report->virtual_time / VTIME_SECOND)},
        {"checks", json_texts(report->checks->pdata, report->checks->len)},
        {"remarks", json_texts(remarks->pdata, remarks->len)},
        {"suppressed", json_integer((json_int_t)report->suppressed)},
        {"unused_suppressions", json_texts(unused->pdata, unused->len)},
        {"findings", findings},
    };
    json_t *json = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_object_set_new(json, members[i].name, members[i].value);
    json_object_update(json, report->extra);
    return json;
}

GString *format_json_value(json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(json);
    return g_string_append_c(g_string_new(text), '\n');
}

GString *format_json(const struct report *report)
{
    return format_json_value(report_to_json(report));
}
