#include "core/rank/buffers/freed_send.h"

#include "core/rank/buffers/ownership.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/transport/link.h"

#include <string.h>

/* The rank is never told that a message has been received, so it looks for a limited time. */
enum { KEPT_LIMIT = 256, FEWEST_LOOKS = 4, MOST_LOOKS = 64, HASHED_BYTES = 1 << 22 };

static struct kept_send {
    struct guard *guard;
    int64_t looks_left;
} kept[KEPT_LIMIT];
int freed_send_count;

static void write_step(uint32_t ticket, enum freed_send_event event, uint32_t slot)
{
    struct entry entry = link_entry(ENTRY_FREED_SEND);
    entry.slot = slot;
    entry.freed_send = (struct freed_send_step){event, ticket};
    link_write(&entry);
}

void freed_send_tell(uint32_t ticket, enum freed_send_event event)
{
    write_step(ticket, event, 0);
}

void freed_send_begin(struct guard *guard, uint32_t slot, int64_t bytes)
{
    static uint32_t last_ticket;
    if (slot == 0 || !guard || !guard_is_alive(guard)) {
        guard_forget(guard);
        return;
    }
    if (freed_send_count == KEPT_LIMIT) {
        ownership_give_up(kept->guard);
        memmove(kept, kept + 1, --freed_send_count * sizeof *kept);
    }
    last_ticket = last_ticket % UINT32_MAX + 1;
    ownership_set_ticket(guard, last_ticket);
    write_step(last_ticket, FREED_SEND_BEGINS, slot);
    kept[freed_send_count++] =
        (struct kept_send){guard, larger(smaller(HASHED_BYTES / bytes, MOST_LOOKS), FEWEST_LOOKS)};
}

void freed_send_review(void)
{
    bool finalizes = call_current()->info->flags & CALL_FINALIZES;
    int left = 0;
    for (int i = 0; i < freed_send_count; i++) {
        struct kept_send send = kept[i];
        if (send.looks_left-- > 0)
            guard_inspect(send.guard);
        if (!guard_is_alive(send.guard) || finalizes)
            guard_forget(send.guard);
        else if (send.looks_left <= 0 && !watch_is_on)
            ownership_give_up(send.guard);
        else
            kept[left++] = send;
    }
    freed_send_count = left;
}
