/* results.h: the reports for each student, and the table for the teacher. */
#ifndef MPISIM_RESULTS_H
#define MPISIM_RESULTS_H

#include "tools/mark/marking.h"

/* Into the marking's folder. */
bool results_write(const struct marking *marking, GError **error);

/* A header and a row for each marking. No cell can be taken for a formula. */
GString *results_to_csv(const GPtrArray *markings);

#endif
