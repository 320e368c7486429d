/* match_watcher.h: learns whom a nonblocking wildcard receive has matched before the program asks.
 * A rank that hangs never asks, and the match may be the very cause. So while such receives are
 * open, the recorder waits in its own loop, and looks at them now and then. */
#ifndef MPISIM_MATCH_WATCHER_H
#define MPISIM_MATCH_WATCHER_H

#include "tools/record/library/vendor.h"
#include "tools/record/log.h"

struct watch {
    word request;
    struct note *match;
    struct watch *prev, *next; /* `prev` is NULL unless it is being watched */
};

/* With threads, another might free the request meanwhile. */
void match_watcher_disable(void);

void match_watcher_add(struct watch *watch, word request, struct note *match);

/* Does nothing unless it is being watched. */
void match_watcher_remove(struct watch *watch);

int match_watcher_count(void);

/* Looks at the next receive in turn, if there is any. */
void match_watcher_check_next(void);

/* Call it after each poll in vain. */
void match_watcher_idle(void);

#endif
