/* lookout.h: learns whom a nonblocking wildcard receive has matched before the program asks.
 * A rank that hangs never asks, and the match may be the very cause. So while such receives are
 * open, the recorder waits in its own loop, and looks at them now and then. */
#ifndef MPISIM_RECORD_LOOKOUT_H
#define MPISIM_RECORD_LOOKOUT_H

#include "record/library/vendor.h"
#include "record/log.h"

struct watch {
    word request;
    struct note *match;
    struct watch *prev, *next; /* `prev` is NULL unless it is being watched */
};

/* With threads, another might free the request meanwhile. */
void lookout_disable(void);

void lookout_add(struct watch *watch, word request, struct note *match);

/* Does nothing unless it is being watched. */
void lookout_remove(struct watch *watch);

int lookout_count(void);

/* Looks at the next receive in turn, if there is any. */
void lookout_glance(void);

/* Call it after each poll in vain. */
void lookout_idle(void);

#endif
