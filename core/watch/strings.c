/* The C library is not instrumented, so the linker sends these calls here first. */
#include "core/watch/hooks.h"

#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */

extern __typeof__(fread) __real_fread;
extern __typeof__(fwrite) __real_fwrite;
extern __typeof__(memcmp) __real_memcmp;
extern __typeof__(strlen) __real_strlen;
extern __typeof__(strncpy) __real_strncpy;

COPY_HOOKS(__wrap_, __real_)
/* Since version 15, clang gives the copies that it makes itself these names. */
COPY_HOOKS(__tsan_, __real_)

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
    hook_range(from, bytes, false, CALLER);
    hook_range(to, bytes, true, CALLER);
    return __real_memcpy(to, from, bytes);
}

char *__wrap_strncpy(char *to, const char *from, size_t bytes)
{
    hook_range(from, strnlen(from, bytes), false, CALLER);
    hook_range(to, bytes, true, CALLER);
    return __real_strncpy(to, from, bytes);
}

size_t __wrap_fread(void *to, size_t size, size_t count, FILE *file)
{
    size_t done = __real_fread(to, size, count, file);
    hook_range(to, done * size, true, CALLER);
    return done;
}

size_t __wrap_fwrite(const void *from, size_t size, size_t count, FILE *file)
{
    hook_range(from, count * size, false, CALLER);
    return __real_fwrite(from, size, count, file);
}

/* NOLINTEND(bugprone-reserved-identifier) */
