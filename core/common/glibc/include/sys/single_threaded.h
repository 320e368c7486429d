/* Takes the place of glibc's header, whose variable came with 2.32. Before that, the same was known
 * to a field of each thread's descriptor, and the layout of those versions is settled. */
#ifndef MPISIM_SINGLE_THREADED_H
#define MPISIM_SINGLE_THREADED_H

#include <pthread.h>
#include <stdbool.h>

extern char glibc_single_threaded __asm__("__libc_single_threaded") __attribute__((weak));

static inline bool glibc_is_single_threaded(void)
{
#ifdef __x86_64__
    enum { MULTIPLE_THREADS_FIELD = 6 };
#else
    enum { MULTIPLE_THREADS_FIELD = 0 };
#endif
    if (__builtin_expect(&glibc_single_threaded != NULL, true))
        return glibc_single_threaded;
    return !((const int *)pthread_self())[MULTIPLE_THREADS_FIELD]; /* NOLINT */
}

#define __libc_single_threaded                                                                     \
    glibc_is_single_threaded() /* NOLINT(bugprone-reserved-identifier)                             \
                                */

#endif
