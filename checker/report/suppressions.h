/* suppressions.h: findings that a user has asked not to hear of. docs/reports.md has the format. */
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

bool suppressions_match(const struct suppressions *suppressions,
                        const struct diagnostic *diagnostic);

#endif
