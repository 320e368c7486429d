/* returned.h: errors that a call returned to the program, because its handler is not fatal.
 * Ranks mark each call that fails with a finding of the rule error-returned, which is not shown. */
#ifndef MPISIM_RETURNED_H
#define MPISIM_RETURNED_H

#include "checker/findings/tally.h"

/* Makes each a note if they are allowed, or else names the option that allows them. */
void returned_errors_resolve(const struct returned_errors *errors, GPtrArray *diagnostics);

#endif
