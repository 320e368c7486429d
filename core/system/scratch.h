/* scratch.h: a private temporary folder that goes away however mpisim ends. */
#ifndef MPISIM_SCRATCH_H
#define MPISIM_SCRATCH_H

#include "core/common/base.h"

#include <glib.h>

struct scratch {
    char *path; /* absolute */
    GPid janitor;
    int line; /* the janitor removes the folder when this closes */
};

/* Makes it inside `parent`, or the usual place if that is NULL. Call it before starting threads. */
bool scratch_open(struct scratch *scratch, const char *parent, GError **error);

/* Also accepts a zeroed one. */
void scratch_close(struct scratch *scratch);

#endif
