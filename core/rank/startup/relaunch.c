#include "core/rank/startup/relaunch.h"

#include "core/rank/call/memory.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEADING_WORDS = 2 };

/* This library is HOME/lib/libmpisim.so. */
static bool find_mpiexec(char path[PATH_MAX])
{
    Dl_info library;
    const char *end = dladdr((void *)relaunch_if_asked, &library)
                          ? strstr(library.dli_fname, "/lib/libmpisim.so")
                          : NULL;
    return end && snprintf(path, PATH_MAX, "%.*s/bin/mpiexec", (int)(end - library.dli_fname),
                           library.dli_fname) < PATH_MAX;
}

void relaunch_if_asked(void)
{
    char mpiexec[PATH_MAX];
    FILE *file = getenv("MPISIM_OPTIONS") && find_mpiexec(mpiexec)
                     ? fopen("/proc/self/cmdline", "re")
                     : NULL;
    if (!file)
        return;

    char **words = memory_new(LEADING_WORDS + 1, sizeof *words);
    words[0] = mpiexec;
    words[1] = "--";
    size_t count = LEADING_WORDS;
    while (getdelim(&words[count], &(size_t){0}, '\0', file) > 0) {
        words = memory_resize(words, ++count + 1, sizeof *words);
        words[count] = NULL;
    }
    free(words[count]);
    words[count] = NULL;
    execv(mpiexec, words);

    fclose(file);
    while (count > LEADING_WORDS)
        free(words[--count]);
    free(words);
}
