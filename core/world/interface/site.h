/* site.h: places in a program, shared by all processes and runs.
 * A rank describes a site in lines of text: the call's name, then its frames, innermost first.
 * A frame is "HEXOFFSET MODULEPATH" for machine code (a return address, less the module's load
 * bias), or ":LINE,FUNCTION FILE" for a script. Equal texts give the same struct, which is never
 * freed. */
#ifndef MPISIM_SITE_H
#define MPISIM_SITE_H

#include "core/common/base.h"

#include <glib.h>

struct site_frame {
    const char *path; /* a module, or a script if `line` is set; interned */
    uint64_t offset;
    int line;
    const char *function; /* of a script, if it has one there; interned */
};

struct site {
    const char *text;
    const char *call; /* "MPI_Send", also for its large-count form; "" outside MPI; interned */
    int frame_count;
    struct site_frame frames[];
};

const struct site *site_intern(const char *text, size_t bytes);

/* All so far, oldest first. The caller unrefs the array. */
GPtrArray *sites_seen(void);

#endif
