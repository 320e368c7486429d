/* force.h: makes the real library take the choices of the plan. It changes a call's arguments, or
 * delays it, only in ways that leave a behaviour which the standard allows. */
#ifndef MPISIM_RECORD_FORCE_H
#define MPISIM_RECORD_FORCE_H

#include "tools/record/library/intercept.h"

/* In place of calling `handle`. */
int force(const struct shape *shape, word *arguments, handler *handle);

#endif
