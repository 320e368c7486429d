/* suppressions.h: findings that a user has asked not to hear of. docs/reference/reports.md has the
 * format. */
#ifndef MPISIM_SUPPRESSIONS_H
#define MPISIM_SUPPRESSIONS_H

#include "checker/findings/diagnostic.h"

struct suppressions;

struct suppressions *suppressions_new(void);
void suppressions_free(struct suppressions *suppressions);

/* Adds one line, such as "class=leak library=libpetsc*". An error begins with `origin`. */
bool suppressions_add(struct suppressions *suppressions, const char *line, const char *origin,
                      GError **error);

/* Adds the lines of a file. An error names the file and line. */
bool suppressions_read(struct suppressions *suppressions, const char *path, GError **error);

/* It remembers what each line has hidden, and gives the same answer if it is asked again. */
bool suppressions_match(struct suppressions *suppressions, const struct diagnostic *diagnostic);

/* "known.supp:4: leak" for each line that has hidden nothing so far. */
GPtrArray *suppressions_unused(const struct suppressions *suppressions);

/* A file that hides exactly these diagnostics. */
GString *suppressions_format(const GPtrArray *diagnostics);

#endif
