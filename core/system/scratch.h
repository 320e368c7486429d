/* scratch.h: a private temporary folder that goes away however mpisim ends. */
#ifndef MPISIM_SCRATCH_H
#define MPISIM_SCRATCH_H

#include "core/system/helper.h"

#include <glib.h>

#define SCRATCH_PREFIX "mpisim-scratch-"

struct scratch {
    char *path; /* absolute */
    struct helper remover;
};

/* Makes it inside `parent`, or the usual place if that is NULL. */
bool scratch_open(struct scratch *scratch, const char *parent, GError **error);

/* Also accepts a zeroed one. */
void scratch_close(struct scratch *scratch);

#endif
