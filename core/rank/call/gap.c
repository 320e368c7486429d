#include "core/rank/call/gap.h"

#include "core/rank/call/call.h"

#include <stdarg.h>
#include <stdio.h>

enum { GAP_TEXT_BYTES = 512 };

void call_gap(const char *format, ...)
{
    char text[GAP_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    call_fault(RULE_NOT_COVERED, .what = text);
}
