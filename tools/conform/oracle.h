/* oracle.h: the outcomes that the standard allows a litmus program, found by `mpisim explore`. */
#ifndef MPISIM_ORACLE_H
#define MPISIM_ORACLE_H

#include "tools/conform/litmus.h"

/* A set of outcomes, never empty. It is an error if the exploration finds a fault or is incomplete.
 * The files that it needs have names that start with `stem`. */
GPtrArray *oracle_outcomes(const struct litmus *litmus, const char *stem, GError **error);

#endif
