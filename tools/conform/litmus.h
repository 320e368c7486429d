/* litmus.h: the litmus programs that come with mpisim, as their first comments describe them. */
#ifndef MPISIM_LITMUS_H
#define MPISIM_LITMUS_H

#include "checker/rules/rule.h"

#include <glib.h>

struct litmus {
    char *name; /* "cancel/too-late" */
    char *path;
    int ranks;
    int sleep_seconds;         /* what a run takes even on a good library */
    char *standard;            /* the section that it tests; NULL if it only measures */
    char *promise;             /* what that section says */
    char *provokes;            /* the rule that it breaks on purpose, or NULL */
    struct library_rules rule; /* that a library breaks by failing it */
};

/* Reads one by name, from among those that come with mpisim or from a given file. */
struct litmus *litmus_read(const char *name, GError **error);
struct litmus *litmus_read_file(const char *name, const char *path, GError **error);
void litmus_free(struct litmus *litmus);

/* The tests that fit any of the patterns, or all if there is none. A pattern names a test, an area
 * or both, and may have * and ?. It is a mistake if one fits nothing. */
GPtrArray *litmus_select(char *const *patterns, GError **error);

/* The programs that measure a library's habits. */
GPtrArray *litmus_habits(GError **error);

/* Appends the source, with our headers in place of the lines that include them. */
bool litmus_append_source(const struct litmus *litmus, GString *text, GError **error);

#endif
