#include "core/rank/poll.h"

#include "core/rank/fingerprint.h"
#include "core/rank/link.h"

#include <string.h>

/* How many different polls a loop may make and still be recognised. */
enum { REMEMBERED = 4, MOST_SLOT_BYTES = 1024 };

struct poll {
    site_id site;
    unsigned char fields[ENTRY_FIELD_BYTES];
    uint64_t slot_bytes;
    unsigned char slots[MOST_SLOT_BYTES];
};

static struct poll refused[REMEMBERED];
static unsigned refused_count;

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
