/* directives.h: this rank's plan, if the run has one. */
#ifndef MPISIM_RECORD_DIRECTIVES_H
#define MPISIM_RECORD_DIRECTIVES_H

#include "tools/record/library/journal.h"
#include "tools/record/plan.h"

/* NULL if the run is only recorded. */
extern struct plan_header *plan;

void directives_open(const char *folder, int rank);

/* The first one of that action for that call, or NULL. */
struct directive *directives_find(struct name name, enum action action);

/* The next one of the same action for the same call, or NULL. */
struct directive *directives_next(struct directive *directive);

#endif
