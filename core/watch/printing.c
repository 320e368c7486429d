/* Tells which line prints something like the pattern of memory that was never set. */
#include "core/watch/hooks.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_BYTES = 256, LONG_NUMBER_DIGITS = 7 };

static bool looks_unset(const char *text)
{
    for (const char *sign = text; (sign = strpbrk(sign, "+-")); sign++) {
        size_t digits = strspn(sign + 1, "0123456789");
        if (*sign == '-' ? digits >= LONG_NUMBER_DIGITS : digits >= 2 && sign[1] >= '2')
            return true;
    }
    bool is_of_gcc = strstr(text, "4278") || strstr(text, "fefe") || strstr(text, "inf");
    return is_of_gcc || strstr(text, "28633") || strstr(text, "aaaaaa") || strstr(text, "-nan");
}

__attribute__((format(printf, 2, 0))) static int print(FILE *file, const char *format,
                                                       va_list arguments, const void *caller)
{
    char text[TEXT_BYTES];
    va_list copy;
    int before = errno;
    va_copy(copy, arguments);
    bool is_told = (file == stdout || file == stderr) &&
                   vsnprintf(text, sizeof text, format, copy) > 0 && looks_unset(text) &&
                   !looks_unset(format);
    va_end(copy);
    if (is_told)
        mpisim_watch_print(caller);
    errno = before;
    return vfprintf(file, format, arguments);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */

__attribute__((format(printf, 1, 2))) int __wrap_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = print(stdout, format, arguments, CALLER);
    va_end(arguments);
    return result;
}

__attribute__((format(printf, 2, 3))) int __wrap_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = print(file, format, arguments, CALLER);
    va_end(arguments);
    return result;
}

/* NOLINTEND(bugprone-reserved-identifier) */
