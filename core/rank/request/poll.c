#include "core/rank/request/poll.h"

#include "core/rank/call/call.h"
#include "core/rank/call/memory.h"
#include "core/rank/request/fingerprint.h"
#include "core/rank/transport/link.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* How many different polls a loop may make and still be recognised. */
enum { REMEMBERED = 4, MOST_SLOT_BYTES = 1024 };

struct failed_poll {
    site_id site;
    unsigned char fields[ENTRY_FIELD_BYTES];
    uint64_t slot_bytes;
    unsigned char slots[MOST_SLOT_BYTES];
};

BULKY static struct failed_poll refused[REMEMBERED];
static unsigned refused_count;

/* The mark is set again after some calls: an interpreter tidies its memory only when looked at. */
enum { WARM_UP = 4, MOST_MISSES = 20 };

static struct mark {
    uint64_t place, memory; /* fingerprints; the second is 0 until it is known */
    unsigned calls, misses;
    bool has_repeated;
} mark;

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

static bool repeats(const struct failed_poll *poll, const struct entry *entry)
{
    return poll->site == entry->site && poll->slot_bytes == entry->payload.bytes &&
           memcmp(poll->fields, entry->fields, sizeof poll->fields) == 0 &&
           memcmp(poll->slots, payload_data(link_heap(), &entry->payload), poll->slot_bytes) == 0;
}

static void remember(const struct entry *entry)
{
    if (entry->payload.bytes > MOST_SLOT_BYTES)
        return;
    struct failed_poll *poll = &refused[refused_count++ % REMEMBERED];
    poll->site = entry->site;
    poll->slot_bytes = entry->payload.bytes;
    memcpy(poll->fields, entry->fields, sizeof poll->fields);
    memcpy(poll->slots, payload_data(link_heap(), &entry->payload), poll->slot_bytes);
}

bool poll_is_futile(const struct entry *entry)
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
    return false;
}

bool poll_repeats(const struct entry *entry, enum poll_comparison comparison)
{
    if (comparison == COMPARE_AFRESH)
        mark = (struct mark){0};
    if (mark.misses >= MOST_MISSES || !call_current())
        return false;
    uint64_t place = fingerprint_of_call(entry);
    /* Most loops that fetch are at work, so their memory is read only if they seem not to be. */
    bool is_test = entry->type == ENTRY_RECEIVE || (entry->type == ENTRY_WAIT && entry->wait.poll);
    bool marks = !mark.has_repeated && (mark.calls <= 1 || mark.calls == WARM_UP);
    uint64_t memory = place == mark.place || (marks && is_test) ? fingerprint_of_process() : 0;
    mark.calls++;
    if (memory != 0 && place == mark.place && memory == mark.memory) {
        mark.misses = 0;
        return mark.has_repeated = true;
    }
    mark.misses += place == mark.place;
    if (marks || (place == mark.place && mark.memory == 0)) {
        mark.place = place;
        mark.memory = memory;
    }
    return false;
}

bool mpisim_poll_is_compared(void)
{
    enum poll_comparison comparison = link_poll_comparison();
    return comparison == COMPARE_AFRESH ||
           (comparison == COMPARE_AGAIN && mark.misses < MOST_MISSES);
}
