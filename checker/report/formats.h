/* formats.h: the report as files for other programs. Each function returns a file's whole text. */
#ifndef MPISIM_FORMATS_H
#define MPISIM_FORMATS_H

#include "checker/report/report.h"

enum { REPORT_JSON_VERSION = 1 };

#define EXPECTATION_UNMET_TEXT "the scenario's expectation was not met"

/* A new reference to what format_json writes. */
json_t *report_to_json(const struct report *report);

/* Indented text, ending in a line feed. It takes the reference. */
GString *format_json_value(json_t *json);

GString *format_json(const struct report *report);
GString *format_html(const struct report *report);
GString *format_perfetto(const struct report *report);
GString *format_junit(const struct report *report);
GString *format_sarif(const struct report *report);

#endif
