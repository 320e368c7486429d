#include "core/world/interface/finding.h"

void finding_gap(struct finding_sink *sink, const struct location *location, const char *format,
                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sink->add(sink, FINDING(RULE_NOT_COVERED, location, location ? 1 : 0, .what = text));
}
