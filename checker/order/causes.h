/* causes.h: what history.c shares with causes.c, and nobody else sees. */
#ifndef MPISIM_CAUSES_H
#define MPISIM_CAUSES_H

#include "checker/order/history.h"

/* Of one collective: by when each member and those before it in its group have entered. */
struct entered {
    vertex *through; /* by member */
    int known[2];    /* how far that has been worked out, in each group */
};

#endif
