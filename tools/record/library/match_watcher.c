#include "tools/record/library/match_watcher.h"

#include "tools/record/library/journal.h"

#include <utlist.h>

enum { POLLS_PER_CHECK = 16 };

static struct {
    struct watch *watches; /* a ring */
    int count;
    unsigned polls;
    bool is_disabled;
} match_watcher;

void match_watcher_disable(void)
{
    match_watcher.is_disabled = true;
}

void match_watcher_add(struct watch *watch, word request, struct note *match)
{
    if (match_watcher.is_disabled || watch->prev)
        return;
    *watch = (struct watch){request, match};
    CDL_APPEND(match_watcher.watches, watch);
    match_watcher.count++;
}

void match_watcher_remove(struct watch *watch)
{
    if (!watch->prev)
        return;
    CDL_DELETE(match_watcher.watches, watch);
    watch->prev = NULL;
    match_watcher.count--;
}

int match_watcher_count(void)
{
    return match_watcher.count;
}

void match_watcher_check_next(void)
{
    struct watch *watch = match_watcher.watches;
    if (!watch)
        return;
    match_watcher.watches = watch->next;
    struct status status;
    if (!vendor_is_complete(watch->request, &status))
        return;
    journal_change(watch->match, NOTE_MATCHED, vendor_source(&status));
    match_watcher_remove(watch);
}

void match_watcher_idle(void)
{
    if (++match_watcher.polls % POLLS_PER_CHECK == 0)
        match_watcher_check_next();
}
