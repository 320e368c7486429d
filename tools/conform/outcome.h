/* outcome.h: what one run of a litmus program saw. tools/conform/litmus/litmus.h writes the lines
 * that it reads; all other output is the library's or the launcher's, and is passed over. */
#ifndef MPISIM_OUTCOME_H
#define MPISIM_OUTCOME_H

#include "core/common/base.h"

#include <glib.h>

struct observation {
    int line; /* of the program's source */
    int job;  /* 1 in a spawned child, else 0 */
    int rank;
    char *text;
};

struct outcome {
    GArray *observations; /* process by process, since launchers mix their lines in any way */
    char *text;           /* all of them in one line; equal for equal outcomes */
    bool is_ready;        /* the program got as far as what it tests */
    char *need;           /* what it last said that it needs for that, or NULL */
    int runs;             /* that had this outcome */
};

struct outcome *outcome_parse(const char *output);
void outcome_free(struct outcome *outcome);

const struct observation *outcome_at(const struct outcome *outcome, guint index);

/* An empty set that owns its outcomes, and keeps them in the order of their texts. */
GPtrArray *outcome_set_new(void);
bool outcome_set_has(const GPtrArray *set, const struct outcome *outcome);

/* Takes the outcome, and counts a run for it. Returns the set's own. */
struct outcome *outcome_set_count(GPtrArray *set, struct outcome *outcome);

/* The first observation that an outcome lacks, or has too many, against the nearest in the set.
 * If there is none such, the last one of all; or NULL. */
const struct observation *outcome_set_parting(const GPtrArray *set, const struct outcome *outcome);

#endif
