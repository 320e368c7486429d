#include "core/rank/transport/late_read.h"

#include "core/rank/call/call.h"
#include "core/rank/call/memory.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct piece {
    struct buffer buffer; /* the operation's guard holds its type */
    int64_t bytes, offset;
    struct piece *next;
};

struct kept_entry {
    struct entry entry;
    struct piece *pieces;
    call_id call;
    struct kept_entry *prev, *next;
};

bool late_read_is_pending;
static struct piece *next_pieces;
static struct kept_entry *kept_entries;

bool late_read_applies(bool by_default)
{
    if (!link_settings()->asks_when_to_read)
        return by_default;
    struct entry entry = link_entry(ENTRY_LOOK);
    entry.look.kind = LOOK_WHEN_TO_READ;
    entry.look.is_late = by_default;
    return link_ask(&entry)->count > 0;
}

void late_read_add(struct buffer buffer, int64_t bytes, int64_t offset)
{
    if (bytes == 0)
        return;
    struct piece *piece = memory_copy(&(struct piece){buffer, bytes, offset}, 1, sizeof *piece);
    LL_PREPEND(next_pieces, piece);
    late_read_is_pending = true;
}

static bool may_overtake(const struct entry *entry)
{
    return entry->type == ENTRY_SITE || entry->type == ENTRY_BUFFER || entry->type == ENTRY_FACT ||
           (entry->type == ENTRY_LOOK && entry->look.kind == LOOK_WHEN_TO_READ);
}

/* The direct path must find a send in the log as soon as it has been written. */
static bool may_wait(const struct entry *entry)
{
    if (entry->flags & (ENTRY_THEN_WAIT | ENTRY_THEN_FINISH))
        return false;
    if (entry->type == ENTRY_WINDOW)
        return entry->window.kind == STEP_TRANSFER;
    return entry->type == ENTRY_RECEIVE || entry->type == ENTRY_COLLECTIVE ||
           (entry->type == ENTRY_SEND && !link_settings()->direct);
}

static void read_pieces(struct kept_entry *kept)
{
    unsigned char *data = payload_data(link_heap(), &kept->entry.payload);
    for (struct piece *piece; (piece = kept->pieces); free(piece)) {
        kept->pieces = piece->next;
        buffer_pack(piece->buffer, 0, piece->bytes, data + piece->offset);
    }
}

static void release_all(kept_appender *append)
{
    for (struct kept_entry *kept; (kept = kept_entries); free(kept)) {
        DL_DELETE(kept_entries, kept);
        read_pieces(kept);
        append(&kept->entry, kept->call);
        /* Freed memory is part of the fingerprint of a polling loop. */
        explicit_bzero(&kept->call, sizeof kept->call);
    }
    late_read_is_pending = next_pieces != NULL;
}

bool late_read_keeps(const struct entry *entry, kept_appender *append)
{
    if (may_overtake(entry))
        return false;
    /* A crash may have left the allocator in any state, and what was not sent by then is lost. */
    if (entry->type == ENTRY_STOP)
        return false;
    if (!may_wait(entry) && !(next_pieces && entry->type == ENTRY_SEND)) {
        release_all(append);
        return false;
    }
    struct kept_entry *kept = memory_new(1, sizeof *kept);
    *kept = (struct kept_entry){*entry, next_pieces, call_identify()};
    next_pieces = NULL;
    DL_APPEND(kept_entries, kept);
    return true;
}
