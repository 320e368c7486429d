/* The C library is not instrumented, so the linker sends these calls here first. */
#include "core/watch/hooks.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */

extern __typeof__(memcpy) __real_memcpy, __real_memmove;
extern __typeof__(memset) __real_memset;
extern __typeof__(memcmp) __real_memcmp;
extern __typeof__(strlen) __real_strlen;
extern __typeof__(strncpy) __real_strncpy;

static void hook_copy(void *to, const void *from, size_t bytes, const void *caller)
{
    hook_range(from, bytes, false, caller);
    hook_range(to, bytes, true, caller);
}

void *__wrap_memcpy(void *to, const void *from, size_t bytes)
{
    hook_copy(to, from, bytes, CALLER);
    return __real_memcpy(to, from, bytes);
}

void *__wrap_memmove(void *to, const void *from, size_t bytes)
{
    hook_copy(to, from, bytes, CALLER);
    return __real_memmove(to, from, bytes);
}

void *__wrap_memset(void *to, int byte, size_t bytes)
{
    hook_range(to, bytes, true, CALLER);
    return __real_memset(to, byte, bytes);
}

int __wrap_memcmp(const void *left, const void *right, size_t bytes)
{
    hook_range(left, bytes, false, CALLER);
    hook_range(right, bytes, false, CALLER);
    return __real_memcmp(left, right, bytes);
}

size_t __wrap_strlen(const char *text)
{
    size_t length = __real_strlen(text);
    hook_range(text, length + 1, false, CALLER);
    return length;
}

char *__wrap_strcpy(char *to, const char *from)
{
    size_t bytes = __real_strlen(from) + 1;
    hook_copy(to, from, bytes, CALLER);
    return __real_memcpy(to, from, bytes);
}

char *__wrap_strncpy(char *to, const char *from, size_t bytes)
{
    hook_range(from, strnlen(from, bytes), false, CALLER);
    hook_range(to, bytes, true, CALLER);
    return __real_strncpy(to, from, bytes);
}

/* NOLINTEND(bugprone-reserved-identifier) */
