#include "core/rank/poll.h"

#include "core/rank/call.h"
#include "core/rank/fingerprint.h"
#include "core/rank/link.h"
#include "core/rank/memory.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* How many different polls a loop may make and still be recognised. */
enum { REMEMBERED = 4, MOST_SLOT_BYTES = 1024 };

struct poll {
    site_id site;
    unsigned char fields[ENTRY_FIELD_BYTES];
    uint64_t slot_bytes;
    unsigned char slots[MOST_SLOT_BYTES];
};

BULKY static struct poll refused[REMEMBERED];
static unsigned refused_count;

/* Refusals that the simulator has already counted. */
static _Thread_local struct debt {
    const struct call_info *function;
    unsigned count;
    struct debt *next;
} * debts;

void poll_owe_refusals(unsigned count)
{
    struct debt *debt = memory_new(1, sizeof *debt);
    *debt = (struct debt){call_current()->info, count};
    LL_PREPEND(debts, debt);
}

static bool pay_refusal(void)
{
    struct debt *debt;
    LL_SEARCH_SCALAR(debts, debt, function, call_current()->info);
    if (!debt)
        return false;
    if (--debt->count == 0) {
        LL_DELETE(debts, debt);
        free(debt);
    }
    return true;
}

static bool repeats(const struct poll *poll, const struct entry *entry)
{
    return poll->site == entry->site && poll->slot_bytes == entry->payload.bytes &&
           memcmp(poll->fields, entry->fields, sizeof poll->fields) == 0 &&
           memcmp(poll->slots, payload_data(link_heap(), &entry->payload), poll->slot_bytes) == 0;
}

static void remember(const struct entry *entry)
{
    if (entry->payload.bytes > MOST_SLOT_BYTES)
        return;
    struct poll *poll = &refused[refused_count++ % REMEMBERED];
    poll->site = entry->site;
    poll->slot_bytes = entry->payload.bytes;
    memcpy(poll->fields, entry->fields, sizeof poll->fields);
    memcpy(poll->slots, payload_data(link_heap(), &entry->payload), poll->slot_bytes);
}

bool poll_is_futile(const struct entry *entry, uint64_t *state)
{
    if (pay_refusal())
        return true;
    struct poll_advice *advice = link_poll_advice();
    /* Without advice the last poll succeeded, or something else has happened since. */
    if (!advice->still)
        refused_count = 0;
    bool known = false;
    for (unsigned i = 0; !known && i < refused_count && i < REMEMBERED; i++)
        known = repeats(&refused[i], entry);
    if (known && advice->refusals > 0) {
        advice->refusals--;
        return true;
    }
    if (advice->still && !known)
        remember(entry);
    *state = advice->wants_state ? fingerprint_take() : 0;
    return false;
}

bool mpisim_poll_is_compared(void)
{
    return link_knows_thread() && link_poll_advice()->wants_state;
}
