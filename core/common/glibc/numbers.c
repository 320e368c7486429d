/* The headers of glibc 2.38 rename these functions, for a prefix "0b" that mpisim never reads. */
#include <stdarg.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses) */

#define RENAMED(type, name)                                                                        \
    type old_##name(const char *text, char **end, int radix) __asm__(#name);                       \
    type __isoc23_##name(const char *text, char **end, int radix)                                  \
    {                                                                                              \
        return old_##name(text, end, radix);                                                       \
    }

RENAMED(long, strtol)
RENAMED(unsigned long, strtoul)
RENAMED(long long, strtoll)
RENAMED(unsigned long long, strtoull)

int __isoc99_vsscanf(const char *text, const char *format, va_list results);

int __isoc23_sscanf(const char *text, const char *format, ...)
{
    va_list results;
    va_start(results, format);
    int count = __isoc99_vsscanf(text, format, results);
    va_end(results);
    return count;
}

/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
