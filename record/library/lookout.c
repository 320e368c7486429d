#include "record/library/lookout.h"

#include "record/library/journal.h"

#include <utlist.h>

enum { POLLS_PER_GLANCE = 16 };

static struct {
    struct watch *watches; /* a ring */
    int count;
    unsigned polls;
    bool is_disabled;
} lookout;

void lookout_disable(void)
{
    lookout.is_disabled = true;
}

void lookout_add(struct watch *watch, word request, struct note *match)
{
    if (lookout.is_disabled || watch->prev)
        return;
    *watch = (struct watch){request, match};
    CDL_APPEND(lookout.watches, watch);
    lookout.count++;
}

void lookout_remove(struct watch *watch)
{
    if (!watch->prev)
        return;
    CDL_DELETE(lookout.watches, watch);
    watch->prev = NULL;
    lookout.count--;
}

int lookout_count(void)
{
    return lookout.count;
}

void lookout_glance(void)
{
    struct watch *watch = lookout.watches;
    if (!watch)
        return;
    lookout.watches = watch->next;
    struct status status;
    if (!vendor_is_complete(watch->request, &status))
        return;
    journal_change(watch->match, NOTE_MATCHED, vendor_source(&status));
    lookout_remove(watch);
}

void lookout_idle(void)
{
    if (++lookout.polls % POLLS_PER_GLANCE == 0)
        lookout_glance();
}
