/* baseline.h: names a finding so that the name outlasts edits elsewhere and another checkout, but
 * fits no new caller. It has no folder, line number or code offset. */
#ifndef MPISIM_BASELINE_H
#define MPISIM_BASELINE_H

#include "checker/findings/diagnostic.h"

/* The call and the functions of each location: "MPI_Irecv < post < main + MPI_Send < main". The
 * caller frees it. */
char *baseline_stack(const struct diagnostic *diagnostic);

/* A digest of those frames' source lines, without spaces and comments. NULL if one cannot be read,
 * or there is none. The caller frees it. */
char *baseline_source(const struct diagnostic *diagnostic);

#endif
